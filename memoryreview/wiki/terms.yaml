# What makes a sentence exact when it holds no digit. Each value is a list of patterns, separated by spaces; _ is a space.
#   common: words that tell the language.
#   numbers: exact wherever they stand.
#   small: exact only before a unit, because "one party" and "two copies" are not terms.
#   exact: other phrases that fix a time, a share or a jurisdiction.
#   parts: what the number of a cross-reference follows. "Section 4" is not a term.
en:
  common: the and of shall to is will with this that for
  numbers: >
    three four five six seven eight nine ten eleven twelve (?:thir|four|fif|six|seven|eigh|nine)teen(?:th)?
    (?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth) hundred thousand million billion dozen zero
  small: one two first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth last next single
  units: >
    seconds minutes? hours? days? nights? weeks? months? quarters? years? anniversary per_?cent dollars? pounds? euros?
    cents? times (?:instal+|pay)ments? thirds? (?:mon|tues|wednes|thurs|fri|satur|sun)day
  exact: >
    (?:within|after|for|than|least|most|of|up_to)_an?_(?:\w+_)?(?:minute|hour|day|week|month|year) fortnight(?:ly)? twice
    thrice half(?!-) (?:double|treble|triple)(?=_the|_time|_rate|[.,;]) two-thirds (?:once|per|every)_(?:an?_|each_|every_|per_)?(?:calendar_)?(?:day|week|month|quarter|year|annum)
    (?:semi-?|bi-?)?annually (?:is|are|be|\w+ed|paid|due|payable)_(?:daily|weekly|monthly|quarterly|yearly) noon midnight
    (?:daily|weekly|monthly|quarterly|yearly)_in_(?:advance|arrears) free_of_charge perpetual in_perpetuity
    (?:mon|tues|wednes|thurs|fri|satur|sun)days? (?-i:January|February|March|April|June|July|August|September|October|November|December)
    (?:in|of|until|by|each|every)_(?-i:May) (?:laws?|courts?)_of_(?:the_)?(?-i:[A-Z][a-z]\w*)
    (?:governed_by|(?:subject_)?to|under|of)_(?:the_)?(?!applicable|such)(?-i:(?:[A-Z][a-z]\w*\s){1,2}(?:law|courts))
    (?!applicable|such|the|which|no_)(?-i:[A-Z][a-z]\w*\slaw)_(?:shall_|will_)?(?:governs?|appl(?:y|ies))
    an?_(?:\w+_)?(?:hour|day|week|month|year)['’]s (?:hour|day|night|week)_(?:an?|per|each)_(?:day|week|month|year)
    same[\s-](?:\w+_)?day an?_(?:third|quarter|fifth|tenth)_of (?:first|last|end|start)_of_(?:each|every|the)_(?:month|quarter|year)
    (?:courts?|arbitration|seated|venue)_(?:\w+_){0,4}(?:at|in|is|be)_(?:the_)?(?!(?:accordance|english|section|clause)\b)(?-i:[A-Z][a-z]\w*)
    (?<!no_)two(?!_or_more|_(?:parties|counterparts|copies|originals))
  parts: >
    sections? subsections? clauses? sub-?clauses? articles? paragraphs? schedules? exhibits? annex(?:es)? appendix
    attachments? parts? steps? chapters? recitals? figures? tables? pages? notes? sec\. art\. para\.
de:
  common: der die das und des den mit wird ist von nicht
  numbers: >
    (?:\w+und)?(?:zwanzig|drei(?:ß|ss)ig|(?:vier|fünf|sech|sieb|acht|neun)zig)\w* \w*(?:hundert|tausend)\w* million(?:en)?
    (?:zwei|drei|vier|fünf|sechs|sieben|neun|\w*zehn|elf|zwölf)(?:fach\w*|mal|(?:täg|wöch|monat|jähr)\w+)? acht
  small: eine?[mnrs]? erste[mnrs]? zweite[mnrs]? dritte[mnrs]? vierte[mnrs]? letzte[mnrs]? nächste[mnrs]? halbe[mnrs]?
  units: minuten? stunden? \w*tag(?:e[ns]?|s)? wochen? \w*monat(?:e[ns]?|s)? quartals? \w*jahr(?:e[ns]?|s)? prozent euro
  exact: >
    täglich wöchentlich monatlich \w*jährlich hälfte drittel viertel (?:monats|quartals|jahres)ende gerichtsstand_ist
    (?:mon|diens|donners|frei|sams|sonn)tags? mittwochs? januar februar märz april mai juni juli august (?:septem|okto|novem|dezem)ber
  parts: abschnitte?s? absatz(?:es)? abs\. ziffern? ziff\. artikels? art\. anlagen? anhang satz seite
es:
  common: el los las del que por con una será para y
  numbers: >
    dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieci\w+ veint\w+ treinta
    (?:cuar|cincu|ses|set|och|nov)enta cien(?:to)? \w+ient[oa]s(?=_(?:mil|euros|pesos|dólares)) mil mill(?:ón|ones)
  small: una? primer[oa]? segund[oa] tercer[oa]? últim[oa] medi[oa]
  units: minutos? horas? días? semanas? mes(?:es)? trimestres? años? euros? pesos?
  exact: >
    (?:diaria|semanal|mensual|trimestral|anual)mente mitad enero febrero marzo abril mayo junio julio agosto
    (?:septiem|octu|noviem|diciem)bre
  parts: cláusulas? artículos? apartados? secci(?:ón|ones) anexos? página
fr:
  common: le les des du et est une pour dans par au
  numbers: >
    deux(?!_(?:parties|exemplaires)) trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize vingts?
    trente quarante cinquante soixante cents? mille millions? quinzaine
  small: une? premi(?:er|ère) deuxième troisième derni(?:er|ère)
  units: minutes? heures? jours? semaines? mois trimestres? ans? années? euros?
  exact: >
    (?:mensuel|trimestriel|annuel)lement moitié janvier février mars avril mai juin juillet août (?:septem|octo|novem|décem)bre
  parts: articles? clauses? alinéas? paragraphes? annexes? sections? page
it:
  common: il di che della per dei alla sono è gli
  numbers: >
    due tre quattro cinque sei sette otto nove dieci \w+dici dicia\w+ diciotto (?:vent|trent)(?:i|a|uno|otto)\w*
    (?:quar|cinqu|sess|sett|ott|nov)ant\w+ \w*cento\w* mille \w+mila milion[ei]
  small: un[oa]? prim[oa] second[oa] terz[oa] ultim[oa]
  units: minut[oi] or[ae] giorn[oi] settiman[ae] mes[ei] ann[oi] euro
  exact: (?:mensil|trimestral|annual)mente metà
  parts: articol[oi] art\. comm[ai] clausol[ae] allegat[oi] pagina
pt:
  common: os do da dos das em não ao pelo pela o
  numbers: >
    dois duas três quatro cinco seis sete oito nove dez onze doze treze (?:c|qu)atorze quinze dez[aeo]\w+ vinte trinta
    (?:quar|cinqu|sess|set|oit|nov)enta cem cento mil milh(?:ão|ões)
  small: uma? primeir[oa] segund[oa] terceir[oa] quint[oa] últim[oa]
  units: minutos? horas? dias? semanas? mês meses anos? euros? reais
  exact: (?:mensal|trimestral|anual)mente metade
  parts: cláusulas? artigos? parágrafos? anexos? página
nl:
  common: het een van wordt zijn voor niet op aan
  numbers: twee drie vier vijf zes zeven acht negen \w*tien elf twaalf \w*(?:twin|der|veer|vijf|zes|zeven|tach|negen)tig \w*(?:honderd|duizend)\w* miljoen
  small: een één eerste tweede derde laatste
  units: minu(?:ut|ten) uur uren \w*dag(?:en)? we(?:ek|ken) \w*maand(?:en)? \w*ja(?:ar|ren) euro procent
  exact: (?:dage|weke|maande|jaar)lijks helft
  parts: artikel(?:en)? lid bijlagen? pagina
ru:
  common: и в на не по с от или за
  numbers: >
    дв[ае] дв(?:ух|ум|умя) тр[иеё]х? четыр(?:е|[её]х) (?:пят|шест|девят|\w*десят|\w+дцат)[ьи]? сем[ьи] вос(?:емь|ьми) сорока?
    девяност[оа] ст[оа] тысяч\w* миллион\w*
  small: од(?:ин|н\w+) перв\w+ втор\w+ трет\w+ последн\w+
  units: минут\w* час\w* день дн\w+ суток недел\w+ месяц\w* год\w* лет процент\w*
  exact: еже(?:днев|недель|месяч|кварталь|год)но половин\w+
  parts: пункт\w* п\. стать\w+ ст\. раздел\w* приложени\w+
