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
  '⟦(?:on|in) (?:the )?([\w -]+?\d)[''’]s\b': 'the \1'

# Absolute dates other than those in digits alone.
dates: |
  (?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?{month}(?:\.?,? (?P<year>\d{4}))?
  {month}\.? (?:\d\d? ?[-–] ?)?(?P<day>\d\d?)(?:st|nd|rd|th)?(?:,? (?P<year>\d{4}))?
  {month},? (?P<year>\d{4})
  Q(?P<quarter>[1-4]) (?P<year>\d{4})
  (?<=end of )(?P<year>20\d\d)

words:
  # A text without any of these substrings (_ is a space) has no relative date.
  relative: yesterday today tomorrow tonight _ago next_ last_ this_ from_now _days _weeks _months a_week a_month

cues:
  # The sentence holds on any day.
  habitual: |
    always|never|usually|often|every|each|whenever|if|unless|daily|nightly|weekly|monthly|by default|e\.g|for example|such as
    ^\W*when|when (?:you|someone|the user|an?|asked)|more than|older than|or tomorrow|or yesterday
    shows?|displays?|returns? (?!on|from|to|next|tomorrow)\w+|means|defaults?|compares?|covers?|lists|includes?|contains?|counts|summari[sz]es|processes|pulls|loads|exports|aggregates|refers?|resolves|parses
    ^\W*(?:\w+ )?\w+s (?:\w+ed|sent|made|paid) (?:after|before|by|today)|what (?:\w+ ){1,3}(?:yesterday|today)|roll(?:s|ed)? over|carr(?:y|ies) over
  # The sentence is about the words.
  label: |
    (?:today|tomorrow|yesterday|week|month)\W{0,2} (?:tab|button|view|filter|column|section|screen|option|label|list|page|folder|preset)
    label(?:l?ed|s)?|(?:the|a) (?:word|phrase|slogan)|tagline|motto|headline|titled|says?|reads|relative dates?
  # A heading or lead-in over text that is there to be copied.
  wording: |
    templates?|examples?|copy|wording|phrases|labels|canned|snippets?|macros?|slogans?|format|agenda|questions
  past: |
    was|were|had|did|didn't|wasn't|ago|went|came|took|got|made|met|left|broke|began|told|said|sent|gave|found|ran|bought|sold|paid|wrote|spoke|chose|lost|won|became|fell|saw|quit|rewrote|flew|brought|threw|grew|froze
    (?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bbeing )(?<!\bnot )(?<!\bstays )(?<!\bstay )(?<!\bremains )(?<!\bremain )(?<!\bnow )(?<!\bstill )(?<!ly )(?<!\bthe )(?<!\ba )(?<!\ban )(?<!\bno )(?<!-)(?:\w{2,}[^e\W]ed|agreed|built|rebuilt|held|kept)
  starting: |
    since|as of|starting|effective|from today|(?:until|till|through) (?:today|tonight|this)
  planned: |
    will|going to|due|scheduled|planned|(?:starts|begins|ends|launches|leaves|moves|returns|arrives|retires|joins|closes|opens|ships|goes live|is) (?:in|today|tonight|this \w+ing)|(?:is|am|are) \w+ing|time$
