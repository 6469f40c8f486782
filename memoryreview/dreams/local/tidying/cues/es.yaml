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

scales: {'segundos?': 1, 'minutos?': 60, 'horas?': 3600, 'd[ií]as?': 86400, 'semanas?': 604800, 'mes(?:es)?': 2592000, 'años?': 31104000, 'mb': 1000, 'gb': 1000000}

words:
  relative: ayer antier anoche hoy mañana hace_ dentro_de próxim que_viene pasad este_ esta_semana
  ending: hasta caduca vence termina expira finaliza _al_
  light: >-
    máximo máxima límite tamaño hace hacen celebra empieza guardan conservan durante puede pueden debe deben permite permitido
    permitidos prohibido prohibidos prohibida activado desactivado
  opposing: prohibido prohibidos prohibida desactivado
  unique: responsable contacto vive llama principal predeterminada predeterminado dueño proveedor región horaria
  generic: >-
    reuniones gastos viajes finanzas salud niños colegio vacaciones
    notas general varios reglas normas política políticas operaciones equipo familia casa agenda calendario procesos resumen
    límites seguridad soporte preguntas frecuentes atención rutina contactos
  entity: cliente plan tienda sucursal oficina sede servicio piso borrador
  variants: básico
  choices: pasillo/ventanilla

cues:
  habitual: |
    ^\W*(?:\w+ ){1,3}que .*(?:ayer|hoy) se \w+[ae]n?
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
    (?:desde|a partir del?|hasta) (?:hoy|ayer|mañana|el|la|próximo)
  planned: |
    \w+rán?|\w+remos|van? a|vamos a|empieza|comienza|termina|vence|^mañana|se muda|llega|sale|vuelve|se incorpora|es (?:mañana|pasado|la|el|dentro)|previst[oa]
  joint: |
    ; |, (?:y|pero) |\s[—–] (?=\D)
  ending: |
    hasta:? (?:el |finales de |fin de |{weekday},? )*◆|(?:caduca|expira|termina|finaliza) (?:el )?◆
  span: |
    (?:◆|\d+) al ◆
  temporary: |
    temporal\w*|vacaciones|baja|permiso|ausente|promoci[oó]n|oferta|descuento|cupón|cerrad[oa]s?|congela\w+|suspendid\w+|obras|sustitu\w+|mantenimiento
  validity: |
    es|esta|esto|nota|la|oferta|solo|sólo|válid[oa]|vigente|vale|aplica|se|hasta|el|de|finales|caduca|expira|termina|inclusive
  task: |
    hay que|tienen? (?:que|hasta)|tenemos|plazo|pendiente|entregar|presentar|renovar|antes del?
  record: |
    desde (?:el )?◆(?! hasta)|datos|archiv\w+|históric\w+|pagad\w+|\w+s (?:\w+[ai]d[oa]s )?hasta (?:el )?◆ \w+n
  recurring: |
    cada (?:año|verano|invierno)|todos los años|anual\w*|siempre|si
  afterwards: |
    después|luego|(?:a partir de|desde) (?:entonces|ahí)|prorrogad\w+
  kept_for_good: |
    historial|historia|archivo|incidentes|tareas|pendientes|plazos|ejemplos?
  renewable: |
    pasaporte|visado|certificado|licencia|contrato|dominio|seguro|garantía|suscripción|tarjeta|dni
  standing: |
    siempre|nunca|en general|normalmente|sigue\w*|cada
  meanwhile: |
    mientras tanto|hasta entonces|entretanto|en su ausencia|durante ese \w+
  consequence: |
    ^(?:no|usa\w?|pregunta\w?|env[ií]a\w?|escrib\w+|llama\w?)|en su lugar|sustituye|cubre
  leaning: |
    ^(?:él|ella|su|sus|esto|es|tiene)
  compound: |
    y (?:es|está|tiene)
  unsettled: |
    ahora|ya no|desde|quizás?|tal vez|también|o|a veces|según
  several: |
    admite|acepta|abre|cierra|disponible|hay
  qualifier: |
    solo|sólo|si|cuando|salvo|excepto|tod[oa]s|mis?|sus?
  bound: |
    más de|superar|antes de|después de
  direction: |
    desde|hacia|antes|después|a
  naming: |
    ^(?P<subject>.{3,60}?(?: es|:| vive en| se llama)) (?P<name>(?-i:[A-ZÁÉÍÓÚ][\w.+/-]*(?: [A-ZÁÉÍÓÚ][\w.]*){0,2})|`\S+`)$
  sole: ""
  always_loaded: |
    reglas|normas|siempre|importante|preferencias
  reason: |
    ,? porque\b|, (?:ya|así) que\b
  exception: |
    excepto|salvo|a menos que|excepción|solo si
  setting: |
    rama|región|zona
  predicate: |
    es|son|tiene|está
  ceiling: |
    máxim[oa]|límite|como mucho
  waiver: |
    hace falta|necesario|obligatorio
  permission: |
    pueden?|permit\w+
  not_in_force: |
    opciones|alternativas|ideas|borrador|ejemplos?|historial|propuestas?
  keeping: |
    guardan?|conservan?
  interval: |
    cada \d+
