series:
  weekday: lunes martes mi[eé]rcoles jueves viernes s[aá]bados? domingos?
  month: enero febrero marzo abril mayo junio julio agosto sep?tiembre octubre noviembre diciembre
  count: una? dos tres cuatro cinco seis siete ocho nueve diez once doce
  unit: d[ií]as? semanas? mes(?:es)? años?

relative:
  '(?:la|cada|esta|una|media) mañana|hoy (?:en día|por hoy)|día de hoy': ''
  'anteayer|antier|antes de ayer': -2 day
  'pasado mañana': +2 day
  'hace (?:un[oa]s )?{count} {unit}': -1 unit
  'dentro de {count} {unit}': +1 unit planned
  '(?:el )?próximo {weekday}': +1 weekday
  '(?:el )?{weekday} (?:que viene|próximo)': +1 weekday
  '(?:el )?pasado {weekday}': -1 weekday
  '(?:el )?{weekday} pasado': -1 weekday
  'este {weekday}': 0 weekday
  'ayer|anoche': -1 day
  'mañana': +1 day
  'hoy': 0 day
  'la semana pasada': -1 week
  'esta semana': 0 week
  'la (?:próxima semana|semana (?:que viene|próxima))': +1 week
  'el mes pasado': -1 month
  'el (?:próximo mes|mes (?:que viene|próximo))': +1 month
  'el año pasado': -1 year
  'el (?:próximo año|año que viene)': +1 year

forms: {day: 'el {}', week: 'la semana del {}', month: 'en {}', year: 'en {}', about: 'hacia {}'}

mends:
  '\b(de|a)l? ⟦el ': '\1l '
  '\b(desde|hasta|para|de) ⟦(?:en|hacia) ': '\1 '

dates: |
  (?P<day>\d\d?) de {month}(?: del? (?P<year>\d{4}))?
  {month} (?:del? )?(?P<year>\d{4})

words:
  relative: ayer antier anoche hoy mañana hace_ dentro_de próxim que_viene pasad este_ esta_semana

cues:
  habitual: |
    siempre|nunca|cada|si|cuando|suelen?|todos los|a diario|diari[oa]|por defecto|por ejemplo
    muestran?|significa|compara|incluye|contiene|devuelve|procesa|resume|cubre
  label: |
    pestaña|botón|etiqueta|la palabra|lema|dice
  wording: |
    plantillas?|ejemplos?|textos|frases
  past: |
    \w{2,}(?:ó|é|aron|ieron|aban?)|fue(?:ron)?|eran?|estuv\w+|tuv\w+|hi[cz]\w+|hubo|dij\w+|(?:he|ha|han|hemos) \w+[ai]do|hace \w+ \w+
    (?:ayer|pasad[oa]) (?:\w+ )?\w+mos|\w+mos\b.*\b(?:ayer|pasad[oa])
  starting: |
    desde|a partir de
  planned: |
    \w+rán?|\w+remos|van? a|vamos a|empieza|comienza|termina|vence|se muda|previst[oa]
