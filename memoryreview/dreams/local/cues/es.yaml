# See en.yaml for what each list means.
script: "[a-zA-Z]"
spaced: true

words:
  stop: >-
    a ahora al cada como con cuando de del desde el ella en es esa ese eso esta está están este esto favor ha han hay la
    las le les lo los me mi mis muy más no nos nuestra nuestro nunca o para pero por que qué recuerda se ser si siempre sin
    son su sus sí también te todas todos tu un una y ya yo hemos sólo nada hasta sobre sino
  empty: el la los las un una es son se siempre
  negations: no nunca jamás sin ni ningún ninguna
  light: >-
    usamos usa usar utilizamos utiliza hacemos hace va van vamos lleva llevamos tenemos trabajamos nuevo nueva
  endings: a o as os an ar
  abbreviations: ""
  participles: ""
  copulas: es son está están
  scopes: producción desarrollo pruebas verano invierno antes después permitido prohibido

cues:
  filler: |
    ah|oh|ok|vale|bueno|pues|y|pero|sí|no(?=[,.!])|oye|ojo|importante(?=:|$)|qué va|por cierto|además|también|por favor|porfa|gracias|otra cosa|perdón|corrección|en realidad
  tail: |
    (?:por favor|porfa|gracias|vale)$
  remember: |
    ^(?:recuerda|(?:que )?no se te olvide|quiero que recuerdes|para que lo sepas en el futuro|recuérdalo|acuérdate(?: de)?|no (?:te )?olvides(?: de)?|ten (?:en cuenta|presente)|(?:apunta|anota)(?! (?:a|al|el|la|los|las|una?) )|apúntate|toma nota(?: de)?|memoriza|guarda en (?:la |tu )?memoria|para (?:el futuro|la próxima))(?: (?:esto|eso))?(?: que)?
  errand: |
    \w+[aei]r(?:l[oae]s?|me)?
  standing: |
    a partir de (?:ahora|hoy)|de (?:ahora|aquí) en adelante|desde ahora|en (?:el futuro|adelante)|por norma|como (?:norma|regla)|^(?:nueva )?(?:regla|norma)(?=:|$)
  rule: |
    (?:nunca|jamás) (?!hab|hemos|has\b)(?:me |le |les |lo |la |te )?\w+(?:[ae]s|[aei]r|mos)|siempre (?:usa|pon|escribe|responde|incluye|envía|pregunta|hay que|que|\w+mos)
    (?:usa|pon|escribe|responde|contesta|incluye|envía|manda|reserva|firma|trata|haz)\w* siempre|(?:yo )?prefiero
    (?:\w+ ){1,4}(?:deben?|tienen? que) (?:\w+ )?siempre
    (?:l[oa]s|el|la) (?:\w+ ){1,3}(?:van? )?(?:siempre|nunca) (?:en|con|por|sin|como)|no (?:me |le |les )?\w+[ae]s (?:\w+ ){0,4}nunca|siempre (?:añade|adjunta|indica|comprueba|utiliza|contesta|saluda|guarda|menciona|manda|confirma|avisa|revisa|copia|firma|haz)\w*
  decision: |
    (?:hemos|he) (?:decidido|acordado)|decidimos|acordamos|quedamos en|la (?:norma|regla|política) es
  preamble: |
    ^(?:(?:hemos|he) (?:decidido|acordado)|decidimos|acordamos) que
  personal: |
    (?:es|soy) (?:alérgic[oa]|vegetarian[oa]|vegan[oa]|celíac[oa]|intolerante)|vivo en
  habit: |
    siempre|nunca|cada|tod[oa]s
  venting: |
    jaja\w*|qué (?:rollo|pesado|lata)|problemas|no sé por qué
  policy: |
    siempre|nunca|tod[oa]s|cada|s[oó]lo|no|que|usar|dejar de|norma|regla|política
  condition: |
    cuando|si|antes|después|para|en|con|a
  supposing: |
    si|en caso de
  change: |
    (?<!por )ahora|ya no|en realidad|desde (?:el |la |hace \w+ )?\w+|(?:ha |han |hemos )?(?:cambiado|pasado|subido|bajado)|cambi(?:ó|amos|aron)|(?:nos )?(?:hemos )?(?:migra|muda|pasa)(?:do|mos)|(?:se )?(?:movió|ha movido|trasladó)|pasan?(?= a)|pasó|(?:subi|baj[a]?|movi)(?:ó|mos)|sino
  faint: |
    ahora|en realidad
  lacking: |
    sin \w+
  timing: |
    ayer|(?:la|el) \w+ pasad[oa]|hace \w+ (?:días|semanas|meses)
  limit: |
    deben?|como (?:máximo|mínimo)|por (?:encima|debajo)
  reading: |
    (?:está|vamos) (?:ahora )?(?:en|al|por)
  additive: |
    (?<=\w )también|además|alérgic[oa]
  difference: |
    (?:subi|baj|aument)\w+ (?:un |en )?\d\S*|\d\S* (?:\w+ )?(?:más|menos)
  replacement: |
    cambi(?:ado|ó|amos|aron)|(?:migra|muda|pasa)(?:do|mos)|pas(?:ó|an?) a|subi(?:ó|do|mos)|baj(?:ó|ado|amos)
  choice: |
    (?:ahora )?(?:usamos|utilizamos|usa|usar|utiliza|trabajamos con)|sino
  naming: |
    se llaman?
  honorific: |
    doctora?|dra?|señora?|sra?|don|doña
  state: |
    \w+[ai]d[oa]s?|rot[oa]|lent[oa]|mal|falla
  denial: |
    ^(?:no|qué va)(?=[,.!])|(?:está|estás) (?:mal|equivocado|desactualizado)|incorrecto|eso (?:ha )?cambi\w+|ya no es así|corrección
  rejection: |
    (?:(?<=, )no|y no|(?:ya )?no (?:es|son|usamos)|ya no \w+ (?:con|en|a|por)|(?:hemos dejado|dejamos) de usar|en (?:vez|lugar) de) ((?:[^,; ]++ ?){1,4}?)(?=(?<= )(?:sino|para) |[,;]|$)
    (?:(?<=ado )|(?<=mos )|(?<=ó ))del? ((?:[^,; ]+ ){1,3}?)(?=al? )
  one_off: |
    esta vez|por ahora|de momento|(?<!de )(?<!desde )hoy|excepcionalmente|temporalmente|s[oó]lo (?:para|por)|en este caso
  soon: |
    (?<!la )(?<!de )mañana|(?<!de )(?<!desde )(?:est[ae] (?:semana|mes|lunes|martes|miércoles|jueves|viernes)|(?:la|el) (?:próxim[oa] \w+|\w+ que viene))
  past: |
    antes(?! de)|antiguamente|usábamos|era|eran|en mi (?:antigu[oa]|anterior) \w+
  hypothetical: |
    y si|supon(?:gamos|iendo)|imagina|quizás?|tal vez|a lo mejor|\w{2,}[aei]ríamos|sería|podría|creo que|estoy pensando
    estamos (?:pensando|valorando)|planeamos|me gustaría (?!que)\w+|ojalá
  question: |
    por qué|cómo|qué(?! va)|quién|dónde|cuándo|cuál|cuánt[oa]s?|puedes
  reported: |
    dicen?|dijo|escribió|según|afirma|mensaje reenviado
  handover: |
    traduce|resume|resúme\w+|corrige|revisa|aquí (?:está|tienes|va)|mira|lee|escribe|redacta
  agenda: |
    (?:un par de|unas cuantas|varias|dos|tres|\d) (?:cosas|cositas|puntos)(?: más)?$
  sarcasm: |
    sí,? claro|(?:es|era) broma|qué maravilla
  retraction: |
    olv[ií]da(?:lo| eso| lo que)|ignora (?:eso|lo)|me (?:equivoqué|he equivocado)|mejor no|déjalo como|no he dicho nada
    me (?:confundí|he confundido|lié)|sigue (?:igual|siendo)
  second_thought: |
    ^(?:ay|uy|espera|perdón)\W+no\W*$
  unchanged: |
    siguen?(?: siendo)?|todavía|al final
  task: |
    luego|después|haz|manda|envía|mándal[oae]|envíal[oa]|revisa|mira|cambia|pon|ponle|añade|arregla|busca|reserva|usa|corrige
  dangling: |
    ^(?:eso|esto|él|ella|ellos)
    hagas eso|hazlo|así$
    (?:la|el) (?:primer[oa]?|segund[oa]|tercer[oa]?|otr[oa]|últim[oa])(?: opción| versión|$)|(?:est[ae]|es[ae]) (?:opción|versión|error)
  possessive: |
    sus?
  subjectless: |
    él|ella|su|sus|es|tienen?|pagan?|usan?|prefieren?|necesitan?|viven?|ver|[\w ]{1,20}:
  passive: ""
  restriction: |
    salvo|excepto|s[oó]lo|pero|si|cuando|hasta|o|no
  case: |
    para|si|cuando
  bound: |
    al menos|como (?:mínimo|máximo)|más de|menos de|un[oa]s
  inference: |
    o sea|es decir|así que
  remark: |
    que|quien|cuy[oa]s?|porque
  proviso: |
    salvo|excepto|a menos que|(?:pero )?s[oó]lo (?:si|cuando|para|en)
  digression: |
    gracias|por cierto|en fin
  joint: |
    y|pero|porque|sino
  catch_all: |
    varios|general|notas|otros|consejos|reglas|preferencias|preguntas frecuentes
  assertion: |
    es|son|deben?|nunca|siempre|s[oó]lo|no
  first_person: |
    yo|me|mis?|mí|conmigo|prefiero|soy|vivo|tengo|quiero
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
  address: |
    correo|e-?mail|dirección|url|enlace
  range: |
    y|a|o|hasta

phrases:
  said: "El usuario dijo: «{}»"
  dated: "{} (dicho el {})"
  formerly: " (antes {}, {})"
  mistake: "Usar `{fixed}`, porque `{failed}` falla"
  preparation: "Ejecutar `{fixed}` antes de `{failed}`, que si no falla"
  workflow: "Estos pasos han funcionado varias veces, en este orden: {}"
  full_stop: "."
