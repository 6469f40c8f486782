# Every language has the same lists. Patterns are regular expressions; case is ignored and, where the language has
# spaces, only whole words match. {name} stands for any member of that series.

# A word means its place in the row.
series:
  weekday: mondays? tuesdays? wednesdays? thursdays? fridays? saturdays? sundays?
  month: jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?
  count: one|an? two three four five six seven eight nine ten eleven twelve
  unit: days? weeks? months? years?

# Each phrase with its step and unit; the first to match takes the words, and one without a meaning stays as it is.
# A calendar-weekday counts whole weeks from Monday. "planned" needs that cue, as the words can also give a duration.
relative:
  '(?:the|a|my|our|his|her|their|its|every|each) (?:last|next) \w+|(?:last|next) \w+ of|half an? \w+ ago': ''
  '(?:or|to|than|over|under|nearly|almost|least|most|twenty|thirty) \w+ \w+ ago|\w+ from (?:tomorrow|yesterday)': ''
  '(?:the )?day before yesterday': -2 day
  '(?:the )?day after tomorrow': +2 day
  '(?:about |around |roughly )?{count} {unit} ago': -1 unit
  '{count} {unit} from (?:now|today)': +1 unit
  'in {count} {unit}(?:''s? time)?': +1 unit planned
  '(?:on )?{weekday} (?:of )?next week': +1 calendar-weekday
  '(?:on )?{weekday} (?:of )?last week': -1 calendar-weekday
  'next week(?: on)? {weekday}': +1 calendar-weekday
  'last week(?: on)? {weekday}': -1 calendar-weekday
  '(?:next|this coming) {weekday}(?: morning| afternoon| evening)?': +1 weekday
  '(?:last|this past) {weekday}(?: morning| afternoon| evening)?': -1 weekday
  'this {weekday}': 0 weekday
  'yesterday(?: morning| afternoon| evening)?|last night': -1 day
  'tomorrow(?: morning| afternoon| evening| night)?': +1 day
  '(?:earlier |later )?today|tonight|this (?:morning|afternoon|evening)': 0 day
  'last week': -1 week
  '(?:earlier |later )?this week': 0 week
  'next week': +1 week
  'last month': -1 month
  '(?:earlier |later )?this month': 0 month
  'next month': +1 month
  'last year': -1 year
  'next year': +1 year

# How a date is written. A week goes by its Monday; "about" is for weeks, months and years that were counted.
forms: {day: 'on {}', week: 'in the week of {}', month: 'in {}', year: 'in {}', about: 'around {}'}

# Fit the date, marked with ⟦, to the words around it.
mends:
  '\b(since|until|till|through|by|from|of|for|to|before|after|than|on|starting|effective|early|late) ⟦(?:on|in) ': '\1 '
  '⟦(?-i:On|In) (?:the )?([\w -]+?\d)[''’]s\b': 'The \1'
  '⟦(?:on|in) (?:the )?([\w -]+?\d)[''’]s\b': 'the \1'

# Absolute dates other than those in digits alone.
dates: |
  (?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?{month}(?:\.?,? (?P<year>\d{4}))?
  {month}\.? (?:\d\d? ?[-–] ?)?(?P<day>\d\d?)(?:st|nd|rd|th)?(?:,? (?P<year>\d{4}))?
  {month},? (?P<year>\d{4})
  Q(?P<quarter>[1-4]) (?P<year>\d{4})
  (?<=end of )(?P<year>20\d\d)

# Units in seconds or kilobytes, so that 60 minutes and one hour do not disagree.
scales: {'s|sec(?:ond)?s?': 1, 'min(?:ute)?s?': 60, 'h|hours?': 3600, 'days?': 86400, 'weeks?': 604800, 'months?': 2592000, 'years?': 31104000, 'mb': 1000, 'gb': 1000000, 'k': 1000}

words:
  # A text without any of these substrings (_ is a space) has no relative date.
  relative: >-
    day tomorrow tonight _ago
    _week _month _year _night _morning _afternoon _evening
  # Nor, without one of these, an end date.
  ending: until till through thru expir valid _end ends reopen back resume after _to_ – between closed away vacation leave
  # Terms that do not change what a statement is about.
  light: >-
    maximum limit limited cap capped up most size set go out run happen held take place keep kept retained retention stored
    give seats fits last long start begin scheduled currently exactly around roughly time every day o'clock take exceed more than within
    may might allowed permitted permission okay ok fine acceptable required need forbidden prohibited banned
    disallowed enabled disabled optional mandatory avoid under circumstances
  # Say "not" in other words.
  opposing: forbidden prohibited banned disallowed disabled optional avoid nobody
  # Have one holder or one answer at a time.
  unique: >-
    owner owned owns lead led manager managed maintainer maintained approver contact default primary main favourite favorite
    preferred timezone zone region branch database provider vendor hosted written lives based located headquartered name
    named called network dentist doctor vet accountant landlord address email phone channel currency language deployed reports
  # In titles, say what sort of note it is rather than which thing it is about.
  generic: >-
    notes note memory general misc overview summary basics facts faq tips gotchas reference project feedback user info
    information details rules policy policies conventions guidelines guide handbook checklist runbook playbook process
    procedures workflow standards style preferences habits settings configuration defaults limits quotas constraints
    operations ops infrastructure infra architecture stack setup onboarding team people contacts schedule calendar
    routine week meetings family home household personal profile work working support security compliance safety
    permissions access tooling tools git ci engineering agent agents assistant automation automatic help answers
    food expenses travel audit website started getting money budget finance deploys deployment releases testing monitoring alerts backups review contributing
    incident response paging performance database linting editor quality development hosting networking logistics communication escalations benefits hr health kids school errands reminders
    things know remember important quick new starters hires how what about key dates admin oncall call readme docs
  # In titles, single out one thing among others of its sort.
  entity: >-
    member partner customer client account tenant plan tier office branch store shop site service app repo cluster region vendor supplier
    inc ltd llc gmbh corp co trip room flat apartment
  # In titles, set a variant apart whatever else they say.
  variants: gold silver vip enterprise pro premium basic free business trial internal external public private
  # Words between slashes exclude each other.
  choices: >-
    tabs/spaces npm/pnpm/yarn/bun squash/rebase aisle/window celsius/fahrenheit metric/imperial british/american
    single/double uppercase/lowercase formal/informal/casual morning/afternoon/evening
    manually/automatically eur/usd/gbp euros/dollars/pounds utc/cet/pst/est postgres/mysql/sqlite jest/vitest/mocha

cues:
  # The sentence holds on any day.
  habitual: |
    the same \w+ (?:\w+ ){0,2}(?:ago|yesterday|last)
    ^\W*(?:\w+s|anything|everything) (?:that|which)|whether|^\W*(?:tell|ask|remind) \w+s
    ^\W*an? \w+ \w+s in
    (?:mon|tues|wednes|thurs|fri|satur|sun)days .*(?:today|tomorrow|week)|^\W*an? \w+ \w+ .* ago (?:is|are)
    (?:is|are|has|have|^\W*\w+(?<!ed)(?: out| up)? (?:the|all)) .*\w+s (?:\w+ed|sent|made|paid|sold) (?:yesterday|today|last)|^\W*(?:do not|don't)|any
    (?:(?!was|this|his|is)\w+[^\Ws]s|^\W*an? (?:\w+ )?\w+) (?:who|that(?= were| \w+ed| came| went))
    ^\W*(?!(?:the|our|my|his|her|their|we|i)\b)(?:\w+ ){1,3}(?:\w+ed|sent|made|paid|sold|bought|left) (?:yesterday|today|(?:last|this) \w+) (?:are|go|get|must|should|can|may|(?!as |was |plus |thanks )\w+s)
    always|never|usually|often|every|each|whenever|if|unless|daily|nightly|weekly|monthly|by default|e\.g|for example|such as
    ^\W*when|when (?:you|someone|the user|an?|asked)|more than|older than|or tomorrow|or yesterday
    shows?|displays?|returns? (?!on|from|to|next|tomorrow)\w+|means|defaults? to|is the default|compares?|covers?|lists|includes?|contains?|counts|summari[sz]es|processes|pulls|loads|exports|aggregates|refers?|resolves|parses
    ^\W*(?:\w+ )?\w+s (?:\w+ed|sent|made|paid) (?:after|before|by|today)|what (?:\w+ ){1,3}(?:yesterday|today)|roll(?:s|ed)? over|carr(?:y|ies) over
  # The sentence is about the words.
  label: |
    (?:today|tomorrow|yesterday|week|month)\W{0,2} (?:tab|button|view|filter|column|section|screen|option|label|list|page|folder|preset)
    label(?:l?ed|s)?|(?:the|a) (?:word|phrase|slogan)|tagline|motto|headline|titled|says?|reads|relative dates?
  # A heading or lead-in over text that is there to be copied.
  wording: |
    templates?|examples?|copy|wording|phrases|labels|canned|snippets?|macros?|slogans?|format|agenda|questions
  # A past tense; not a participle that is passive or describes a noun.
  past: |
    was|were|had|did|didn't|wasn't|ago|went|came|took|broke|began|gave|ran|wrote|spoke|chose|became|fell|saw|quit|rewrote|flew|threw|grew|froze|drove|stood|sat|knew|slept|(?:we|i|they|he|she) (?:set|reset|put|cut|shut|hit|split|let|read)
    (?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bbeing )(?<!\bnot )(?<!\bstays )(?<!\bstay )(?<!\bremains )(?<!\bremain )(?<!\bnow )(?<!\bstill )(?<!ly )(?<!\bthe )(?<!\ba )(?<!\ban )(?<!\bno )(?<!\d )(?<!\bof )(?<!\bfor )(?<!-)(?!(?:closed|paused|suspended|disabled|enabled|silenced|muted|blocked|locked|pinned|allowed|waived|reserved) (?:until|till|through|from|for))(?:\w{2,}[^e\W]ed|used|agreed|done|built|rebuilt|held|kept|got|made|met|left|told|said|sent|found|bought|sold|paid|lost|won|brought|led|taught|spent|caught|heard|thought)(?! by\b| \w+s (?:are|get|go|must|may|can|have)\b)
  # Bounds a period with the relative date, which even a standing rule can do.
  starting: |
    (?:since|as of|starting|beginning|effective|^from|(?<!off )until|till|through) (?:today|tonight|tomorrow|yesterday|this|last|next)
  # Tells of one event that is still to come.
  planned: |
    will|going to|due|scheduled|planned|won't|\w+'ll|(?:is|am|are|i'm|we're) \w+ing|time$|(?:tomorrow|tonight) at \d+\w*|: (?:tomorrow|next \w+)|(?:is|are)(?: back| off| away| out)?(?= in | today| tonight| tomorrow| next | this | the day)|(?:i|we) (?:start|leave|move|fly|launch|go|switch|have|meet)
    starts|begins|ends|launches|leaves|moves|returns|arrives|retires|joins|closes|opens|ships|goes|comes|flies|takes (?:over|effect)|switches|happens|expires(?! in)
  # Parts two clauses that can each stand alone.
  joint: |
    ; |, (?:and|but) |\s[—–] (?=\D)
  # Gives an end date, which ◆ stands for.
  ending: |
    (?:remove|delete|drop|ignore) (?:this |it )?(?:note )?after ◆
    (?:until|till|through|thru|up to and including):? (?:and including |the end of |end of |the |the week of |{weekday},? )*◆(?=\W*$|\s*[,:()—–]| (?:for|while|because|due|during|at|inclusive|only|when|as|so|with|on|in|to|and|\d))
    ^\W*(?:until|till|through) ◆|valid (?:from )?(?:◆|\d+) ?(?:to|[-–]) ?◆|(?:expires|expiry(?: date)?|ends|end date|runs out|lapses|valid to):? (?:on |at the end of )?(?:\w+day,? )?◆
  # Gives an end date where the matter is temporary.
  span: |
    (?:◆|\d+) ?(?:to|[-–]) ?◆|between .{1,20} and ◆|(?:reopens|back|resumes?) (?:on )?◆
  temporary: |
    temporar\w+|freeze|frozen|leave|vacation|holiday|away|out of (?:the )?(?:office|order|service|action)|no \w+s(?= between| from)|ooo|sabbatical|promo\w*|offer|discount|coupon|voucher|sale|trial|closed|closure|paused|suspended|on hold|covering|covers for|interim|acting|maintenance|renovations?|silenced|muted|embargo\w*|unavailable|travell?ing|staying
  # What is left when an end date is said of something else, as in "it is valid through".
  validity: |
    it|it's|this|that|the|note|offer|code|rule|exception|arrangement|is|are|only|valid|good|applies|in effect|in force|effective|runs|lasts|holds|temporary|until|till|through|thru|expires|expiry|ends|end|of|date|on|from|inclusive|remove|delete|drop|ignore|after
  # Overdue is not expired.
  task: |
    todo|to-do|due(?! to)|deadline|overdue|(?:has|have|got) until|by ◆|renew\w*|remind\w*|follow up|needs? to be \w+ed|action item|before .{1,20} (?:ends|expires)|(?:wait|postponed|deferred|snoozed|delayed)
  # The date bounds a body of records, or tells of history.
  record: |
    (?:since|before|prior to) ◆|data|archives?d?|history|historical|records|logs|backfilled|reconciled|paid|audited|migrated|imported|exported|complete|filed|fiscal|used to|formerly|previously|fixtures?|period is|only (?:has|have|go(?:es)?)
    ^\W*\w+s (?:until|through|up to)|from \d{4}(?!-)
    (?:reports?|dataset|export|table|dump|snapshot|file|analysis|statement)s? (?:\w+ )?(?:covers?|contains?|holds?|includes?|spans?|runs?|goes)|\w+s (?:dated|from|up) .*◆ \w+
  recurring: |
    (?:every|each) (?:year|summer|winter|spring|autumn|fall|season)|annual(?:ly)?|yearly|always|e\.g|for example|if|whenever
  # Goes on to what holds after the end, so the whole still says something.
  afterwards: |
    after (?:that|this|which|then)|at (?:which|that) point|afterwards?|thereafter|from th(?:en|at \w+)|(?<!until )(?<!till )(?<!before )(?<!by )then|from ◆ on\w*|since then|extended
  # Headings over what does not expire.
  kept_for_good: |
    history|changelog|log|timeline|past|previous|former|archived?|incidents?|post-?mortems?|lessons|decisions|to-?dos?|tasks|deadlines|examples?|templates?|fixtures
  # When these run out, someone has to act.
  renewable: |
    (?:passport|visa|certificates?|certs?|licen[cs]es?|contracts?|lease|domain|insurance|warranty|subscription|card|permit|membership|support|keys?|tokens?)\b.*\b(?:valid|good|runs|expires|expiry|ends|lasts|lapses)
  standing: |
    always|never|as a rule|in general|permanent(?:ly)?|as usual|normally|usually|still|regardless|lessons?|next time|in future|standing|every|any time
  # Holds for as long as the statement before it.
  meanwhile: |
    (?:until|till|before) then|meanwhile|in the meantime|in (?:his|her|their) absence|during (?:that|this|the) (?:time|period|window|freeze|leave|closure)|while (?:he|she|they|it)(?:'s|'re| is| are)? (?:away|out|off|closed|down|gone|lasts)
  # Likewise, within one sentence.
  consequence: |
    ^(?:please )?(?:ask|send|route|use|contact|call|email|go|take|park|forward|direct|redirect|escalate|hold|avoid|expect|mention|offer|tell|skip|ignore|don't|do not|no|only)|instead|cover(?:s|ing)|stand(?:s|ing) in|filling in
  # Takes its subject from the statement before it.
  leaning: |
    ^(?:it(?:'s)?(?!(?:'s| is)? (?:not |never )?\w+ to )|its|he|she|they|his|her|their|this|that|these|which)
  # Says two things of one subject.
  compound: |
    and (?:is|are|has|will|also)|(?:who|which) (?:is|are|has|\w+s)|(?:until|through) .* and (?:\w+s|the) \w+
  # A statement that is no plain claim about the present.
  unsettled: |
    used to|previously|formerly|now|no longer|any ?more|instead|as of|since|until|will|would|could|maybe|perhaps|probably|proposed|planned|e\.g|for example|says?|said|thinks?|wants?|todo|also|too|another|either|or|sometimes|some|option|alternatively
  # The value is one among several that hold together.
  several: |
    supports|supported|accepts?|accepted|offers?|includes?|speaks?|sells?|(?:ships?|delivers?) to(?= (?-i:[A-Z]))|available|open|closed|off|(?:can|may) (?:be|use)|works (?:on|with|from)|tested|compatible|an? (?!maximum|minimum|limit|day|week|month|year|night|minute|second|hour)\w+ (?:on|at)|there is|see|(?:returns|exits)(?: with)? \d+|means
  # Narrows a statement with words that are otherwise too common to count.
  qualifier: |
    (?:hour|dai|week|month|quarter|year)ly(?= \w+s\b)
    (?:from|to|until|by)(?= \d\d?(?::| ?[ap]m))
    only|if|when|unless|except|all|my|your|his|her|their|this|that|these|those|per \w+|(?:a|an|each|every) (?=second|minute|hour|day|week|month|year)\w+
  # Makes a number after a "not" a bound.
  bound: |
    exceed|more than|longer than|larger than|over|above|below|under|before|after
  # Gives a statement a direction, so that the order of its terms matters.
  direction: |
    from|to|into|before|after|over|than|calls?|imports?|depends?
  # A statement that ends in the one name that answers it.
  naming: |
    ^(?P<subject>.{3,60}?(?: is| are|:| (?:owned|led|managed|maintained) by| (?:hosted|written|lives|based|located|headquartered) (?:in|on|at)| deployed to| reports to))(?: called| named)? (?P<name>(?-i:[A-Z][\w.+/-]*(?: [A-Z][\w.]*){0,2})|\S+)$
  # Gives a full name for a part that only one can have, whatever the part is.
  sole: |
    ^(?:The|Our|My) (?:[\w'-]+ ){1,3}is (?-i:[A-Z][a-z]+\.? [A-Z])\w+\W*$
  # Headings in an index over what is meant to be read in every session.
  always_loaded: |
    rules?|always|never|critical|important|preferences?|instructions|^\W*about|user|profile|pinned|principles|essentials|key facts|quick \w+|current \w+|read first|conventions
  # Opens the reason for a statement, which is left out of the comparison.
  reason: |
    ,? because\b|, (?:since|as|which|so)\b|\((?:because|see|to|so)\b
  # Somewhere in the sentence, says how it stands to other rules.
  exception: |
    except|unless|but only|otherwise|only (?:if|when|for|on|in)|overrid\w+|exception|supersed\w+|(?:raised|lowered|changed|up|down) from
  # Has a name that is written in lower case.
  setting: |
    branch|region|zone|timezone|database|channel|provider
  # After a value, shows that the value was part of the subject.
  predicate: |
    is|are|has|have|was|runs|uses|needs|goes|holds|serves|handles
  # A highest value is not the usual one.
  ceiling: |
    max(?:imum)?|limit(?:ed)?|cap(?:ped)?|up to|at most|exceed|(?:more|longer|larger) than
  # After a "not", frees rather than forbids.
  waiver: |
    needs?|required|optional|have to|necessary
  # Allows without demanding.
  permission: |
    may|can|allowed|permitted|ok(?:ay)?|fine
  # Headings and lead-ins over what is not claimed to hold.
  not_in_force: |
    options?|alternatives?|ideas?|proposals?|proposed|drafts?|examples?|history|changelog|log|previous|former|rejected|considered|scenarios?|experiments?|quotes?|myths?|wrong|bad|don'?ts?|avoid|planned|roadmap|target|deprecated
  # How long a thing is kept, and how often it happens, are not how long it takes.
  keeping: |
    keeps?|kept|retain\w*|retention|stored
  interval: |
    (?:every|each) \w+ (?:seconds|minutes|hours|days|weeks|months)
