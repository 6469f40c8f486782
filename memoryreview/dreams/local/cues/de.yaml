# See en.yaml for what each list means.
script: "[a-zA-Z]"
spaced: true

words:
  stop: >-
    ab aber alle als am an auch auf aus bei beim bis bitte da das dass dem den der des die dir doch du ein eine einem
    einen einer eines er es für haben hat ich ihr im immer in ist ja jetzt kein keine mehr mein meine meinen mich mir mit
    muss müssen nach nein nicht nie noch nun nur oder ohne schon seit sich sie sind um und uns unser unsere vom von vor
    wenn werden wir wird wurde zu zum zur
  empty: der die das den dem ein eine einen einem ist sind wird werden bitte immer
  negations: nicht nie niemals kein keine keinen keinem keiner ohne
  endings: e en er es em ung
  abbreviations: ""
  copulas: ist sind
  scopes: produktion entwicklung lokal sommer winter alt neu erlaubt verboten

cues:
  filler: |
    ach(?: ja| so)?|ah|oh|ok(?:ay)?|also|und|aber|ja|nein|nee?|übrigens|bitte|danke|außerdem|noch (?:was|etwas|eins)|hey|moment|sorry|korrektur|zur info|wichtig(?=:)
  tail: |
    (?:bitte|danke|übrigens|ok)$
  remember: |
    ^(?:merke? dir|notiere?(?: dir)?|speichere?(?: dir)?(?= *[:,])|schreib dir|denke? (?:bitte )?(?:daran|dran)|vergiss (?:bitte )?nicht|nicht vergessen|zum merken|merken|für die zukunft|fürs nächste mal)(?: (?:bitte|mal|das|auf|gut|für die zukunft))*
  errand: |
    .* zu \w+$|.*\w+zu\w+en$
  standing: |
    ab (?:jetzt|sofort|heute)|von (?:jetzt|nun) an|in zukunft|(?:zu)?künftig|grundsätzlich|generell|^(?:neue )?regel(?=:)
  rule: |
    (?:immer|nie(?:mals)?) (?!wieder|noch|mehr|wenn|das|so\b).*\w+(?:en|ern|eln)$
    (?:verwende|benutze?|nutze?|schreibe?|antworte|mache?|nimm|frage?|schicke?|sende|buche?|lösche?|setze?|gib|sprich)(?: \w+){0,4} (?:immer|nie(?:mals)?)
    ich (?:bevorzuge|(?:mag|möchte|will|hätte) (?:\w+ ){0,3}(?:immer|nie|lieber))|wir (?!haben|hatten|waren)\w+ (?:\w+ ){0,3}(?:immer|nie(?:mals)?)
    (?:\w+ ){1,4}(?:müssen|muss|dürfen|darf|sollen) (?:immer|nie(?:mals)?)
  decision: |
    wir haben (?:\w+ ){0,4}(?:beschlossen|entschieden|vereinbart|festgelegt|geeinigt)|wir sind auf .+ umgestiegen|bei uns gilt
  preamble: ""
  personal: |
    allergisch (?:gegen|auf)|(?:bin|ist) (?:vegetarier|veganer)(?:in)?|verträgt keine?n?|vertrage keine?n?|ich wohne in
  habit: |
    immer|nie|niemals|jede[mnrs]?|alle
  condition: |
    wenn|falls|bevor|bei|für|vor|nach
  change: |
    jetzt|nun|inzwischen|mittlerweile|neuerdings|nicht mehr|nur noch|seit .*|geändert|verschoben|umgestellt|umgezogen|gewechselt|erhöht|gesenkt|übernommen|sondern
  timing: ""
  limit: ""
  reading: ""
  additive: |
    (?<=\w )auch|zusätzlich|allergisch
  replacement: |
    geändert|umgestellt|umgezogen|gewechselt|ersetzt
  state: |
    kaputt|geschlossen|langsam|krank|weg|fertig|voll|ausgefallen|fehlgeschlagen
  denial: |
    ^(?:nein|nee)|stimmt (?:so )?nicht(?: mehr)?|falsch|veraltet|korrektur
  rejection: |
    (?:nicht(?: mehr)?|(?:an)?statt) (?!mehr)((?:[^,; ]+ ?){1,3}?)(?=,? sondern|[,;]|$)
    von ((?:[^,; ]+ ){1,3}?)(?=auf )
  one_off: |
    diesmal|dieses (?:eine )?mal|ausnahmsweise|(?<!ab )heute|(?<!ab )morgen|diese woche|vorerst|erst ?mal|vorübergehend|nur für|gerade
  hypothetical: |
    angenommen|was wäre|vielleicht|eventuell|würden?|wären?|könnten?|überlegen?|ich glaube|theoretisch|stell dir vor
  question: |
    warum|wieso|wie|was|wer|wo|wann|welche[mnrs]?|(?:ist|sind|hat|haben|soll(?:en|ten)?|können|kannst|hast|gibt) (?:wir|du|ich|es|der|die|das)
  reported: |
    sagte?|schreibt|schrieb|meinte?|behauptet|laut|angeblich|weitergeleitete nachricht
  handover: |
    übersetze?|fasse?|korrigiere?|hier (?:ist|die|der|das)|lies|schau|schreibe?
  sarcasm: |
    na (?:toll|super|klasse|prima)|ja,? klar|(?:nur )?(?:ein )?(?:scherz|spaß)|ironie
  retraction: |
    vergiss (?:das|es)|streich das|ignorier das|doch nicht|mein fehler|ich habe? mich (?:geirrt|vertan)|bleibt (?:alles )?(?:wie|beim alten)
  task: |
    dann|jetzt|mach|schick|schreib|prüfe?|schau|starte?|ändere?|nimm|buche?|trag|setze?|lösche?|kannst du|lass
  dangling: |
    ^(?:es|das (?:ist|war)|dies|er|sie)
    (?:mach|machen) (?:das|es|so)
  subjectless: |
    er|sie|es|hat|ist|zahlt|zahlen|nutzt|läuft|braucht|bevorzugt|wohnt|siehe|[\w ]{1,20}:
  restriction: |
    außer|nur|aber|wenn|falls|sofern|solange|oder|nicht
  joint: |
    und|aber|weil|denn|sondern
  catch_all: |
    sonstiges|allgemeine?s?|notizen|tipps|regeln|vorlieben|verschiedenes
  assertion: |
    ist|sind|muss|müssen|nie|immer|nur|nicht
  first_person: |
    ich|mich|mir|meine?[mnrs]?
  relative_date: |
    gestern|heute|morgen|(?:nächste|letzte)[nms]? \w+|vor \w+ (?:tagen|wochen)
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
  range: |
    und|bis|oder

rewrites:
  '^dass': 'Zu beachten ist, dass'

phrases:
  said: "Aussage des Nutzers: „{}“"
  dated: "{} (Stand {})"
  full_stop: "."
