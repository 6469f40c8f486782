# See en.yaml for what each list means.
script: "[a-zA-Z]"
spaced: true

words:
  stop: >-
    a ahora al cada como con cuando de del desde el ella en es esa ese eso esta está están este esto favor ha han hay la
    las le les lo los me mi mis muy más no nos nuestra nuestro nunca o para pero por que qué recuerda se ser si siempre sin
    son su sus sí también te todas todos tu un una y ya yo
  empty: el la los las un una es son se siempre
  negations: no nunca jamás sin ni ningún ninguna
  endings: a o as os an ar
  abbreviations: ""
  copulas: es son está están
  scopes: producción desarrollo pruebas verano invierno antes después permitido prohibido

cues:
  filler: |
    ah|oh|ok|vale|bueno|pues|y|pero|sí|no(?=[,.!])|oye|ojo|por cierto|además|también|por favor|porfa|gracias|otra cosa|perdón|corrección|en realidad
  tail: |
    (?:por favor|porfa|gracias|vale)$
  remember: |
    ^(?:recuerda|recuérdalo|acuérdate(?: de)?|no (?:te )?olvides(?: de)?|ten (?:en cuenta|presente)|apunta|apúntate|anota|toma nota(?: de)?|memoriza|guarda en (?:la |tu )?memoria|para (?:el futuro|la próxima))(?: (?:esto|eso))?(?: que)?
  errand: |
    \w+[aei]r(?:l[oae]s?|me)?
  standing: |
    a partir de (?:ahora|hoy)|de (?:ahora|aquí) en adelante|desde ahora|en (?:el futuro|adelante)|por norma|como (?:norma|regla)|^(?:nueva )?(?:regla|norma)(?=:)
  rule: |
    (?:nunca|jamás) (?:me |le |les |lo |la |te )?\w+(?:[ae]s|[aei]r|mos)|siempre (?:usa|pon|escribe|responde|incluye|envía|pregunta|hay que|que|\w+mos)
    (?:usa|pon|escribe|responde|contesta|incluye|envía|manda|reserva|firma|trata|haz)\w* siempre|no \w+[ae]s nunca|(?:yo )?prefiero
    (?:\w+ ){1,4}(?:deben?|tienen? que) (?:\w+ )?siempre
  decision: |
    (?:hemos|he) (?:decidido|acordado)|decidimos|acordamos|quedamos en|la (?:norma|regla|política) es
  preamble: |
    ^(?:(?:hemos|he) (?:decidido|acordado)|decidimos|acordamos) que
  personal: |
    (?:es|soy) (?:alérgic[oa]|vegetarian[oa]|vegan[oa]|celíac[oa]|intolerante)|vivo en
  habit: |
    siempre|nunca|cada|tod[oa]s
  condition: |
    cuando|si|antes|después|para|en|con|a
  change: |
    (?<!por )ahora|ya no|en realidad|desde .*|(?:ha |han |hemos )?(?:cambiado|pasado|subido|bajado)|cambi(?:ó|amos|aron)|pasó|subió|bajó|sino
  timing: ""
  limit: ""
  reading: ""
  additive: |
    (?<=\w )también|además|alérgic[oa]
  replacement: |
    cambi(?:ado|ó|amos|aron)|pasado a|pasó a
  state: |
    \w+[ai]d[oa]s?|rot[oa]|lent[oa]|mal|falla
  denial: |
    ^(?:no|qué va)(?=[,.!])|(?:está|estás) (?:mal|equivocado|desactualizado)|incorrecto|ya no es así|corrección
  rejection: |
    (?:(?<=, )no|y no|(?:ya )?no (?:es|son|usamos)|en (?:vez|lugar) de) ((?:[^,; ]+ ?){1,4}?)(?=,? sino|[,;]|$)
  one_off: |
    esta vez|por ahora|de momento|(?<!de )(?<!desde )hoy|(?<!la )(?<!de )mañana|esta semana|excepcionalmente|temporalmente|s[oó]lo (?:para|por)|en este caso
  hypothetical: |
    y si|supon(?:gamos|iendo)|imagina|quizás?|tal vez|a lo mejor|\w{2,}[aei]ríamos|sería|podría|creo que|estoy pensando
  question: |
    por qué|cómo|qué|quién|dónde|cuándo|cuál|cuánt[oa]s?|puedes
  reported: |
    dicen?|dijo|escribió|según|afirma|mensaje reenviado
  handover: |
    traduce|resume|resúme\w+|corrige|revisa|aquí (?:está|tienes|va)|mira|lee|escribe|redacta
  sarcasm: |
    sí,? claro|(?:es|era) broma|qué maravilla
  retraction: |
    olv[ií]da(?:lo| eso| lo que)|ignora (?:eso|lo)|me (?:equivoqué|he equivocado)|mejor no|déjalo como|no he dicho nada
  task: |
    luego|después|haz|manda|envía|mándal[oae]|envíal[oa]|revisa|mira|cambia|pon|ponle|añade|arregla|busca|reserva|usa|corrige
  dangling: |
    ^(?:eso|esto|él|ella|ellos)
    hagas eso|hazlo|así$
  subjectless: |
    él|ella|su|sus|es|tienen?|pagan?|usan?|prefieren?|necesitan?|viven?|ver|[\w ]{1,20}:
  restriction: |
    salvo|excepto|s[oó]lo|pero|si|cuando|hasta|o|no
  joint: |
    y|pero|porque|sino
  catch_all: |
    varios|general|notas|otros|consejos|reglas|preferencias|preguntas frecuentes
  assertion: |
    es|son|deben?|nunca|siempre|s[oó]lo|no
  first_person: |
    yo|me|mis?|mí|conmigo|prefiero|soy|vivo|tengo|quiero
  relative_date: |
    ayer|hoy|próxim[oa] \w+|\w+ (?:que viene|pasad[oa])|hace \w+ (?:días|semanas)
  weekday: |
    lunes|martes|mi[eé]rcoles|jueves|viernes|s[aá]bados?|domingos?
  month: |
    enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre
  frequency: |
    diari[oa]|semanal|mensual|trimestral|anual
  number: |
    dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|doce|quince
  measure: |
    segundos?|minutos?|horas?|d[ií]as?|semanas?|mes(?:es)?|años?|[kmgt]b
  range: |
    y|a|o|hasta

phrases:
  said: "El usuario dijo: «{}»"
  dated: "{} (a fecha de {})"
  full_stop: "."
