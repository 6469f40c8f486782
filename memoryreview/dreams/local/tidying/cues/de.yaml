series:
  weekday: montags? dienstags? mittwochs? donnerstags? freitags? samstags? sonntags?
  month: jan(?:uar)? feb(?:ruar)? märz apr(?:il)? mai juni juli aug(?:ust)? sep(?:t|tember)? okt(?:ober)? nov(?:ember)? dez(?:ember)?
  count: eine[mr]? zwei drei vier fünf sechs sieben acht neun zehn elf zwölf
  unit: tag(?:en?)? wochen? monat(?:en?)? jahr(?:en?)?

relative:
  '(?:am|jeden|guten|der|den|zum|vom|heute|nächsten) morgen|(?:letzte|nächste)n? \w+ (?:des|im|eines|jedes)': ''
  'vorgestern': -2 day
  'übermorgen': +2 day
  'vor (?:etwa |rund )?{count} {unit}': -1 unit
  'in {count} {unit}': +1 unit planned
  '(?:nächste|kommende) woche(?: am)? {weekday}': +1 calendar-weekday
  '(?:letzte|vergangene) woche(?: am)? {weekday}': -1 calendar-weekday
  '(?:am |dem )?(?:nächste|kommende)[nm] {weekday}': +1 weekday
  '(?:am |dem )?(?:letzte|vergangene|vorige)[nm] {weekday}': -1 weekday
  'diesen {weekday}': 0 weekday
  'gestern(?: früh| morgen| abend| nachmittag)?': -1 day
  'morgen(?: früh| abend| nachmittag)?': +1 day
  'heute(?: früh| abend| nachmittag)?': 0 day
  '(?:in der )?(?:letzte|vergangene|vorige)[nr]? woche': -1 week
  '(?:in )?dieser? woche': 0 week
  '(?:in der )?(?:nächste|kommende)[nr]? woche': +1 week
  '(?:im )?(?:letzte|vergangene|vorige)[nm] monat': -1 month
  '(?:im )?(?:nächste|kommende)[nm] monat': +1 month
  '(?:im )?(?:letzte|vergangene)[snm] jahr': -1 year
  '(?:im )?(?:nächste|kommende)[snm] jahr': +1 year

forms: {day: 'am {}', week: 'in der Woche vom {}', month: 'im Monat {}', year: 'im Jahr {}', about: 'etwa {}'}

mends:
  '\b(seit|ab) ⟦(?:am|im) ': '\1 dem '
  '\b(bis) ⟦(?:am|im) ': '\1 zum '
  '\b(vo)n ⟦(?:am|im) ': '\1m '
  '\b(für|auf) ⟦am ': '\1 den '
  '\b(seit|ab|von|anfang|ende|mitte) ⟦in ': '\1 '
  '\b(bis) ⟦in der ': '\1 zur '
  '\b(für|auf) ⟦in der ': '\1 die '

dates: |
  (?P<day>\d\d?)\.? {month}(?:\.? (?P<year>\d{4}))?
  {month} (?P<year>\d{4})
  (?<=ende )(?P<year>20\d\d)

scales: {'sekunden?': 1, 'minuten?': 60, 'stunden?': 3600, 'tag(?:en?)?': 86400, 'wochen?': 604800, 'monat(?:en?)?': 2592000, 'jahr(?:en?)?': 31104000, 'mb': 1000, 'gb': 1000000}

words:
  relative: gestern heute morgen _tag _woche _monat _jahr nächste kommende letzte vergangene vorige diesen
  ending: bis endet läuft ablauf –
  light: >-
    maximal höchstens beträgt liegt findet statt beginnt jeden uhr lang aufbewahrt gespeichert darf dürfen kann können soll sollen
    erlaubt zulässig verboten untersagt aktiviert deaktiviert
  opposing: verboten untersagt deaktiviert
  unique: ansprechpartner ansprechpartnerin zuständig verantwortlich wohnt heißt gehört standard zeitzone region leitung hausarzt
  generic: >-
    besprechungen häufige fragen spesen reisen finanzen gesundheit kinder schule urlaub personal
    notizen allgemein sonstiges regeln richtlinien betrieb team familie haushalt termine kalender ablauf abläufe einarbeitung
    übersicht grenzen limits sicherheit büro alltag organisation wichtiges kontakte
  entity: kunde kundin mandant tarif filiale standort dienst wohnung entwurf
  variants: ""
  choices: vormittags/nachmittags/abends gang/fenster

cues:
  habitual: |
    ^\W*(?!(?:der|die|das|unsere?|meine?) )(?:\w+ )?\w+, (?:der|die|das) \w+
    immer|nie|niemals|meist(?:ens)?|jede[nrsm]?|wenn|falls|täglich|wöchentlich|monatlich|standardmäßig|zum beispiel|z\. ?b
    zeig(?:t|en)|bedeutet|vergleicht|enthält|umfasst|liefert|verarbeitet|listet
  label: |
    reiter|schaltfläche|beschrift\w+|heißt|lautet|das wort|slogan
  wording: |
    vorlagen?|beispiele?|textbausteine?|formulierungen
  past: |
    war(?:en)?|wurden?|hatten?|gab|ging|kam|fiel|lief|galt(?:en)?|blieb|begann|fand|\w{3,}(?:[^aeiou\W]|ier)ten? (?:bis|gestern|heute)
    (?:hat|haben|habe)\b.*\b(?:\w*ge\w{2,}(?:t|en)|\w+iert|(?:be|ver|ent|er|über)\w+(?:t|en))|(?:(?:vor)?gestern|vor \w+ \w+|letzte\w? \w+) .*\b(?:\w*ge\w{2,}(?:t|en)|\w+iert)
  starting: |
    (?:seit|ab|bis) (?:dem |zum )?(?:heute|gestern|morgen|übermorgen|nächste\w*|kommende\w*|letzte\w*)
  planned: |
    wird|werden wir|beginnt|startet|endet|fällig|geplant|^(?:über)?morgen|zieht|fängt|kommt|geht|findet|ist (?:morgen|übermorgen|nächste\w*|in)
  joint: |
    ; |, (?:und|aber) |\s[—–] (?=\D)
  ending: |
    bis:? (?:zum |einschließlich |ende |{weekday},? |dem |den )*◆|endet (?:am |zum )?◆|läuft (?:am |zum )?◆ (?:ab|aus)
  span: |
    (?:◆|\d+\.?) ?[-–] ?◆
  temporary: |
    vorübergehend\w*|befristet|urlaub|elternzeit|abwesend|\w*aktion|\w*rabatt\w*|gutschein\w*|angebot|geschlossen|gesperrt|\w*sperre|\w*stopp|pausiert|vertr(?:itt|etung)|umbau|wartung
  validity: |
    er|sie|es|das|dies|diese[rs]?|notiz|angebot|ist|nur|noch|gilt|gültig|läuft|endet|bis|zum|am|vom|ende|einschließlich|befristet
  task: |
    muss|müssen|soll(?:en|te)?|frist|fällig|spätestens|todo|zeit|verlänger\w+
    ^(?!.*\b(?:nicht|keine?\w*|gilt|gelten|ist|sind|bleib\w+|nur)\b).*◆.* (?-i:[a-zäöü])\w+(?:en|ern|eln)$|\w*abgabe
  record: |
    (?:seit|vor) (?:dem )?◆|daten|archiv\w*|bezahlt|gebucht|früher|(?:rechnungen|belege|bestellungen|verträge|einträge) (?:\w+ )?bis
  recurring: |
    jedes jahr|jährlich|immer|wenn|falls
  afterwards: |
    danach|dann|anschließend|seitdem|verlängert
  kept_for_good: |
    verlauf|historie|chronik|archiv|vorfälle|aufgaben|fristen|beispiele?
  renewable: |
    \w*(?:pass|ausweis|zertifikat|lizenz|vertrag|versicherung|garantie|karte)|abo|domain
  standing: |
    immer|nie|niemals|grundsätzlich|weiterhin|generell|dauerhaft|jede[nrs]?
  meanwhile: |
    bis dahin|solange|so lange|in (?:der zwischenzeit|dieser zeit)|währenddessen
  consequence: |
    ^(?:bitte|keine?)|vertr(?:itt|etung)|stattdessen|übernimmt|gehen an
  leaning: |
    ^(?:er|sie|es|sein\w*|ihr\w*|dies\w*)
  compound: |
    und (?:ist|sind|hat)
  unsettled: |
    früher|jetzt|inzwischen|nicht mehr|seit|vielleicht|geplant|auch|oder|manchmal|laut
  several: |
    unterstützt|akzeptiert|geöffnet|geschlossen|verfügbar|es gibt
  qualifier: |
    nur|wenn|falls|außer|alle|pro \w+|mein\w*|sein\w*|ihr\w*
  bound: |
    mehr als|länger als|über|unter|vor|nach|überschreiten
  direction: |
    von|nach|vor|zu|aus
  naming: |
    ^(?P<subject>.{3,60}?(?: ist|:| wohnt in| heißt| gehört)) (?P<name>(?-i:[A-ZÄÖÜ][\w.+/-]*(?: [A-ZÄÖÜ][\w.]*)?)|`\S+`)$
  sole: ""
  always_loaded: |
    regeln|immer|wichtig\w*|vorlieben|grundsätze
  reason: |
    , (?:weil|da|denn|daher|also)\b
  exception: |
    außer|es sei denn|sonst|ausnahme|nur wenn
  setting: |
    branch|region|zeitzone
  predicate: |
    ist|sind|hat|läuft
  ceiling: |
    maximal\w*|höchstens|bis zu|\w*limit|\w*grenze
  waiver: |
    muss|müssen|braucht|nötig
  permission: |
    darf|dürfen|kann|können|erlaubt
  not_in_force: |
    optionen|alternativen|ideen|entwurf|beispiele?|verlauf|früher|varianten?
  keeping: |
    aufbewahrt|gespeichert
  interval: |
    alle \d+
