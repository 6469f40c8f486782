# See en.yaml for what each list means.
script: "[a-zA-Z]"
spaced: true

words:
  stop: >-
    ab aber alle als am an auch auf aus bei beim bis bitte da das dass dem den der des die dir doch du ein eine einem
    einen einer eines er es für haben hat ich ihr im immer in ist ja jetzt kein keine mehr mein meine meinen mich mir mit
    muss müssen nach nein nicht nie noch nun nur oder ohne schon seit sich sie sind um und uns unser unsere vom von vor
    wenn werden wir wird wurde zu zum zur sondern wurden worden habe sein also so was per will kann soll hier dann mal man wie
  empty: der die das den dem ein eine einen einem ist sind wird werden bitte immer
  negations: nicht nie niemals kein keine keinen keinem keiner ohne
  light: >-
    nutzen nutze nutzt verwenden verwende benutzen nehmen nimm machen macht gehen geht läuft laufen liegt liegen gilt neu neue über
  endings: e en er es em ung
  abbreviations: ""
  participles: ""
  copulas: ist sind
  scopes: produktion entwicklung lokal sommer winter alt neu erlaubt verboten

cues:
  filler: |
    ach(?: ja| so)?|ah|oh|ok(?:ay)?|also|und|aber|ja|nein|nee?|übrigens|bitte|danke|außerdem|noch (?:was|etwas|eins)|hey|moment|sorry|(?:kleine )?korrektur|zur info|wichtig(?=:|$)|achtung|halt|stopp?
  tail: |
    (?:bitte|danke|übrigens|ok)$
  remember: |
    ^(?:merke? dir|halte? fest|behalte? im (?:hinter)?kopf|notiere?(?: dir|(?! (?:die|den|eine?n?) ))|speichere?(?: dir)?(?= *[:,])|schreib dir|denke? (?:bitte )?(?:daran|dran)|vergiss (?:bitte )?nicht|nicht vergessen|zum merken|merken|für die zukunft|fürs nächste mal)(?: (?:bitte|mal|das|auf|gut|für die zukunft))*
  errand: |
    .* zu \w+$|.*\w+zu\w+en$
  standing: |
    ab (?:jetzt|sofort|heute|nun)|in zukunft|fortan|standardmäßig|von (?:jetzt|nun) an|(?:zu)?künftig|grundsätzlich|generell|^(?:neue )?regel(?=:|$)
  rule: |
    (?:immer|nie(?:mals)?) (?!(?:wieder|noch|mehr|wenn|das|so|diese[rs]?)\b).*\w+(?:en|ern|eln)$
    (?:verwende|benutze?|nutze?|schreibe?|antworte|mache?|nimm|frage?|schicke?|sende|buche?|lösche?|setze?|gib|sprich)(?: \w+){0,4} (?:immer|nie(?:mals)?)
    ich (?:bevorzuge|(?:mag|möchte|will|hätte) (?:\w+ ){0,3}(?:immer(?! noch)|nie|lieber))|wir (?!haben|hatten|waren)\w+ (?:\w+ ){0,3}(?:immer|nie(?:mals)?)
    (?:\w+ ){1,4}(?:müssen|muss|dürfen|darf|sollen) (?:immer|nie(?:mals)?)
    (?:[\w-]+ ){0,5}bitte (?:immer|nie(?:mals)?)|(?:leg|plan|trag|ruf|stell|häng|füg|prüf|zeig|sag|push|merg|committ|formulier|halt|sieze?|duze?)e?(?: \w+){0,4} (?:immer|nie(?:mals)?)
    (?!(?:ich|das|es|der|die|er|sie|wir)\b)(?:[\w-]+ ){1,4}(?:immer|nie(?:mals)?) (?!wieder|noch|mehr)(?:[\w-]+ ){0,5}\w+(?:en|ern|eln)$
  decision: |
    wir haben (?:\w+ ){0,4}(?:beschlossen|entschieden|vereinbart|festgelegt|geeinigt)|wir sind auf .+ umgestiegen|bei uns gilt
  preamble: |
    ^bei uns gilt:?
  personal: |
    allergisch (?:gegen|auf)|(?:bin|ist) (?:vegetarier|veganer)(?:in)?|verträgt keine?n?|vertrage keine?n?|ich wohne in
  habit: |
    immer|nie|niemals|jede[mnrs]?|alle
  venting: |
    nervig|nervt|ewig|lol|typisch|irgendwie|alles (?:besser|gut|anders)
  policy: |
    immer|nie|alle|jede[mnrs]?|nur|kein\w*|nicht|dass|müssen|muss|gilt|umgestiegen|nutzen|verwenden
  condition: |
    wenn|falls|bevor|bei|für|vor|nach
  supposing: |
    wenn|falls|sofern|ob
  change: |
    jetzt|nun|inzwischen|mittlerweile|neuerdings|nicht mehr|nur noch|seit (?:de[mr] |letzte[mr] )?\w+|geändert|verschoben|umgestellt|umgestiegen|umgezogen|gewechselt|erhöht|gesenkt|verlängert|verkürzt|verlegt|angehoben|reduziert|umbenannt|übernommen|sondern
  faint: |
    jetzt|nun
  lacking: |
    ohne \w+
  timing: |
    gestern|kürzlich|letzte[nms]? (?:woche|monat|jahr)|vor (?:\w+ ){1,2}(?:tagen|wochen|monaten)
  limit: |
    muss|müssen|höchstens|mindestens|maximal|unter|über
  reading: |
    (?:liegt|steht|sind) (?:jetzt )?bei
  additive: |
    (?<=\w )auch|zusätzlich|allergisch
  difference: |
    um \d\S*(?! uhr)(?: \w+)? (?:erhöht|gesenkt|gestiegen|gesunken|verlängert|verkürzt|verschoben|angehoben|reduziert)|\d\S* (?:\w+ )?(?:mehr|weniger|länger|kürzer|später|früher|teurer|billiger)
  replacement: |
    geändert|umgestellt|umgestiegen|umgezogen|gewechselt|ersetzt|verschoben|verlegt|verlängert|verkürzt|erhöht|gesenkt
  choice: |
    wir (?:nutzen|verwenden|benutzen|nehmen)|(?:nutzen|verwenden) wir|nutze?|verwende|benutze?|nimm|sondern
  naming: |
    heißt|heißen|lautet
  honorific: |
    herrn?|frau|dr|prof
  state: |
    kaputt|geschlossen|langsam|krank|weg|fertig|voll|ausgefallen|fehlgeschlagen
  denial: |
    ^(?:nein|nee)|stimmt (?:so )?nicht(?: mehr)?|falsch|veraltet|korrektur
  rejection: |
    (?:nicht(?: mehr)?|(?:an)?statt) (?!mehr)((?:[^,; ]++ ?){1,3}?)(?=,? sondern|[,;]|$)
    von ((?:[^,; ]+ ){1,3}?)(?=auf |zu |nach )
    (?:wir (?:nutzen|verwenden|benutzen) )?(?:kein\w* (\S+) mehr|(?<=en )(\S+) nicht mehr(?=,))
  one_off: |
    diesmal|dieses (?:eine )?mal|ausnahmsweise|(?<!ab )heute|vorerst|erst ?mal|vorübergehend|nur für|gerade
  soon: |
    (?<!ab )(?<!jeden )(?:(?:über)?morgen|(?:diese|nächste|kommende)[nms]? (?:woche|monat|\w+tag|mittwoch))
  past: |
    früher|damals|ursprünglich|bisher|(?:in|bei) meine[mr] (?:alten|letzten) \w+
  hypothetical: |
    angenommen|was wäre|vielleicht|eventuell|würden?|wären?|könnten?|überlegen?|ich glaube|theoretisch|stell dir vor
    planen|geplant|evtl
  question: |
    warum|wieso|wie|was|wer|wo|wann|welche[mnrs]?|(?:ist|sind|hat|haben|soll(?:en|ten)?|können|kannst|hast|gibt) (?:wir|du|ich|es|der|die|das)
  reported: |
    sagte?|schreibt|schrieb|meinte?|behauptet|laut|angeblich|weitergeleitete nachricht
  handover: |
    übersetze?|fasse?|korrigiere?|hier (?:ist|die|der|das)|lies|schau|schreibe?
  agenda: |
    (?:noch )?(?:ein paar|zwei|drei|\d) (?:\w+ )?(?:dinge|sachen|punkte)$
  sarcasm: |
    na (?:toll|super|klasse|prima)|ja,? klar|(?:nur )?(?:ein )?(?:scherz|spaß)|ironie
  retraction: |
    vergiss (?:das|es)|streich das|ignorier das|doch nicht|mein fehler|ich habe? mich (?:geirrt|vertan)|bleibt (?:alles )?(?:wie|beim alten)
    quatsch|falscher? (?:chat|projekt)|verwechselt
  second_thought: |
    ^(?:ach|moment|halt|ups|warte)\W+(?:nein|nee|falsch)\W*$
  unchanged: |
    doch|weiterhin|nach wie vor|bleibt(?: bei)?
  task: |
    dann|jetzt|mach|schick|schreib|prüfe?|schau|starte?|ändere?|nimm|buche?|trag|setze?|lösche?|kannst du|lass
  dangling: |
    ^(?:es|das (?:ist|war)|dies|er|sie)
    (?:mach|machen) (?:das|es|so)
    (?:die|der|das|den) (?:erste|zweite|dritte|andere|letzte)n?(?: option| variante| version|$)
  possessive: |
    seine?|deren|dessen
  subjectless: |
    er|sie|es|hat|ist|zahlt|zahlen|nutzt|läuft|braucht|bevorzugt|wohnt|siehe|[\w ]{1,20}:
  passive: ""
  restriction: |
    außer|nur|aber|wenn|falls|sofern|solange|oder|nicht
  case: |
    für|bei|wenn|falls
  bound: |
    bis zu|mindestens|höchstens|etwa|ungefähr
  inference: |
    also|das (?:sind|macht|heißt)
  remark: |
    weil|denn|dessen|deren
  proviso: |
    außer|es sei denn|(?:aber )?nur (?:wenn|bei|für|auf|in)|aber nicht
  digression: |
    danke|übrigens|egal|ach ja
  joint: |
    und|aber|weil|denn|sondern
  catch_all: |
    sonstiges|allgemeine?s?|notizen|tipps|regeln|vorlieben|verschiedenes
  assertion: |
    ist|sind|muss|müssen|nie|immer|nur|nicht
  first_person: |
    ich|mich|mir|meine?[mnrs]?
  weekday: |
    (?:montag|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag)s?
  month: |
    januar|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember
  frequency: |
    stündlich|täglich|wöchentlich|monatlich|vierteljährlich|jährlich
  number: |
    zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|zwölf
  measure: |
    sekunden?|minuten?|stunden?|tag(?:en?)?|wochen?|monat(?:en?)?|jahr(?:en?)?|[kmgt]b
  address: |
    e-?mail(?:-adresse)?|adresse|url|link
  range: |
    und|bis|oder

rewrites:
  '^dass': 'Zu beachten ist, dass'
  # Without its "ab jetzt" the sentence would open with the verb, as a question does.
  '^(w(?:ird|erden)|ist|sind|m(?:uss|üssen)|d(?:arf|ürfen)|k(?:ann|önnen)|soll(?:en)?|gilt|gelten|gibt|(?:geh|komm|bekomm|brauch)(?:t|en)|\w+en wir|\w+st du|(?-i:(?!mit |seit |nicht )[a-zäöü]+(?:en|t))(?= (?:der|die|das|alle|jede[rs]?|unsere?)\b))': 'Künftig \1'

phrases:
  said: "Aussage des Nutzers: „{}“"
  dated: "{} (gesagt am {})"
  formerly: " (früher {}, {})"
  mistake: "`{fixed}` verwenden, denn `{failed}` schlägt fehl"
  preparation: "Vor `{failed}` erst `{fixed}` ausführen, sonst schlägt es fehl"
  workflow: "Diese Schritte haben sich in dieser Reihenfolge bewährt: {}"
  full_stop: "."
