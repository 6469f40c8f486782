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

words:
  relative: gestern heute morgen _tag _woche _monat _jahr nächste kommende letzte vergangene vorige diesen

cues:
  habitual: |
    immer|nie|niemals|meist(?:ens)?|jede[nrsm]?|wenn|falls|täglich|wöchentlich|monatlich|standardmäßig|zum beispiel|z\. ?b
    zeig(?:t|en)|bedeutet|vergleicht|enthält|umfasst|liefert|verarbeitet|listet
  label: |
    reiter|schaltfläche|beschrift\w+|heißt|lautet|das wort|slogan
  wording: |
    vorlagen?|beispiele?|textbausteine?|formulierungen
  past: |
    war(?:en)?|wurden?|hatten?|gab|ging|kam|fiel|lief|galt(?:en)?|blieb|begann|fand|\w{3,}(?:[^aeiou\W]|ier)ten? (?:bis|gestern|heute)
    (?:hat|haben|habe)\b.*\b(?:\w*ge\w{2,}(?:t|en)|\w+iert|(?:be|ver|ent|er|über)\w+(?:t|en))|(?:gestern|vor \w+ \w+|letzte\w? \w+) .*\b(?:\w*ge\w{2,}(?:t|en)|\w+iert)
  starting: |
    seit|ab heute|bis heute
  planned: |
    wird|werden wir|beginnt|startet|endet|fällig|geplant|zieht|fängt
