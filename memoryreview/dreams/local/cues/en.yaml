# Every language has the same lists. Each line of a cue is a regular expression; case is ignored and, where
# the language has spaces, only whole words match.
script: "[a-zA-Z]"
spaced: true

words:
  # Say nothing about what a text is about. They also tell languages of one script apart.
  stop: >-
    a about actually again all also always am an and any anymore are as at be because been being but by can could
    did do does each ever every everything everything's for from get gets got had has have he her here him his how i i'm im if in instead into is it
    it's its just longer me must my never no not now of on only or our ours per please pls rather remember she should
    since so still than that that's thats the their them then there there's these they this those to too until us use used uses user user's
    very was we we're we've were what when where which who why will with would you your
  # Can be left out without changing what a sentence says.
  empty: a an the is are be gets do does please always that which we
  negations: not no never don't dont doesn't doesnt isn't isnt aren't arent won't can't cant cannot mustn't shouldn't without
  # Verbs and the like that can stand in for whatever a saved line uses.
  light: >-
    go goes going live lives run runs handle handles own owns take takes keep keeps need needs want wants set
    stored located hosted managed tracked written based sent done scheduled happens
    exist exists wrong stuff thing things one officially permanently currently default new way through via
  # Stripped, as often as they fit, to find a word's stem.
  endings: s e ed ing ly y i
  # Stand for the same thing.
  abbreviations: prod=production db=database repo=repository config=configuration env=environment max=maximum
    cert=certificate certs=certificate repos=repository appt=appointment mtg=meeting
    require=need requires=need required=need each=every
  # The irregular ones, with their verbs.
  participles: >-
    kept=keep sent=send paid=pay built=build written=write held=hold made=make taken=take fed=feed sold=sell bought=buy
    given=give
  # Link a subject to anything at all, so two sentences that share one need not be about the same property.
  copulas: is are was be it's its
  # Headings that make the same words mean different things.
  scopes: >-
    staging production prod dev development test qa sandbox local preview ios android web mobile desktop windows linux
    macos frontend backend eu us uk weekdays weekends summer winter old new legacy before after
    allowed forbidden pros cons done todo

cues:
  # Opens a clause and adds nothing.
  filler: |
    oh|ah|ok(?:ay)?|right|well|so|and|also|but|plus|btw|by the way|hey|hi|hmm+|um|ugh|argh|yeah|yes|yep|nope|nah|sorry|wait
    no(?=\s*[,.!:—–-]|$| (?:i|we|it|it's|its|the|that|that's|thats|my|our)\b)|actually|please|pls|plz|just|thanks|fyi|heads[ -]up|anyway
    (?:one|another) (?:more |last |other )?thing(?! to| you (?:should|need))|(?:small |quick )?(?:correction|update)(?=\s*[:,—–-])|important(?=:|$)|as i said|so you know|note(?=:|$)|no(?= no)|again(?=,)
  # Closes a clause and adds nothing.
  tail: |
    (?:please|pls|plz|btw|thanks|thx|ok(?:ay)?|lol|alright|got it|though|fyi|by the way)$
    (?<=, )(?:so )?(?:be careful|watch out|be aware)(?: there| here| (?:for|with|of) (?:that|this|it))?$
  # Asks in so many words for something to be kept. Left out of what is saved.
  remember: |
    (?:^|(?<=[:,] ))(?:(?:can|could|would|will) (?:you|u) |i (?:want|need|'d like) you to )?(?:please |pls |always )?(?:remember|memori[sz]e|don'?t forget|do not forget|(?:keep|bear) in mind)(?! (?:when|how|what|where|why|if|me|(?:last|the|that) time)\b)(?: (?:this|that|it)(?=$|[,:]| (?:too|for|that)\b)(?: too)?)?(?: for (?:next time|later|the future))?(?: that)?
    ^(?:(?:can|could) you )?(?:(?:make|take) a note(?: of (?:this|that))?|(?:note|write|jot) (?:(?:this|that|it) )?down|(?:save|add|put|store|commit) (?:(?:this|that|it) )?(?:to|in) (?:your )?(?:memory|notes))(?: that)?
    ^(?:(?:one|a|another) (?:more )?thing|something) to (?:remember|note|keep in mind)|^keep (?:this|that) in mind(?: for .*)?
    ^(?:(?:a )?note )?for (?:future reference|the record|your notes|later(?=:|$)|next time|the future)|^(?:note to self|worth (?:remembering|noting)|(?:so you know|good to know|worth knowing) for (?:next time|the future))(?: that)?|^(?:note|save) (?:this|that)(?=:|$)
    ^note that(?= (?!i |we |you )[^,]*\b(?:(?:only|always|never) (?!fail|happen|crash|break|show|appear|occur)\w+[^su]s|\w+s every (?:night|day|morning|week|month|\w+day))\b)
    (?<=\S )(?:please |pls )?(?:so )?(?<!i )(?<!to )(?<!you )(?<!n't )(?<!not )(?<!never )(?<!nt )(?:remember (?:that|this)(?: for (?:next time|later|the future))?|(?:keep|bear) (?:that|this) in mind(?: (?:for|when|whenever) [^,]*)?)$|^(?:one|a|another) (?:more )?thing (?:you should|you need to|to) know(?: is)?(?: that)?|^make sure (?:you|to) remember(?: that)?
  # After a request to remember, marks an errand rather than a fact.
  errand: |
    to|check|look into|find out|remind|buy|pick up|i (?:asked|told) you|you (?:already|said|promised)
  # Makes a sentence hold from here on. Left out of what is saved.
  standing: |
    (?:keep|do) (?:it|them) (?:that way|like th(?:is|at)) from now on|^next time(?=,|$| (?:you|please|just|always|don'?t|use|run|ask|check|put|add|make sure)\b)|(?:starting|effective) (?:today|now|immediately)|as of today(?=,? (?:all|every) )
    from (?:now|here|today) on(?:wards?| out)?|from today|(?:going|moving) (?:forwards?|fwd)(?! with)|in (?:the )?future(?! (?:versions?|releases?|we (?:might|may|could)))|henceforth
    as a (?:general )?rule|^(?:(?:our )?(?:our|new|house|general|standing|team|company|ground|hard|golden|one(?: more)?|another) (?:rule|policy|process|procedure|order|instruction|convention)|rule of thumb)(?: (?:from|for|here|in)(?: \w+){0,3})?(?=\s*[:,—–-]|$)|^(?:team |final )?(?:rule|policy|convention|decision)(?: from [^:,]{1,30})?(?=:|$)
    (?:that|this|which)(?:'?s| is)? (?:goes for|applies to|holds for|true (?:for|of)) (?:all|every).*|(?:that'?s|this is) (?:(?:a|the|our) (?:\w+ )?|team |company )(?:rule|policy|convention)(?: (?:for|here|now).*)?$|^(?:ever|always|every time)$|(?<=, )(?:ever|always)$
    (?:permanently|for good)$|^(?:it'?s|it is|(?:let'?s )?make it) (?:a |our )?(?:\w+ )?(?:rule|policy|convention) that
  # Opens a clause that states a rule or a preference.
  rule: |
    (?:always|never(?:,? ever)?|only ever) (?!(?:mind|love|before|after|from|by|without|over|under|more|less|nice|good|great|happy|fun|glad|too|this|that|been|seen|heard|had|has|did|done|saw|knew|thought|got|was|is|the|an?|so|something|in|on|at|with|for|to|again(?=,|$)|gonna|\d+|\w+[^e]ed|\w+[^su]s|\w{4,}ing)\b)\w+
    (?:don'?t|do not) ever|i (?:don'?t|do not) ever (?:want|use)|under no circumstances|(?:(?:make sure|be sure) (?:to|you|that you)|(?:can|could) you(?: please)?) (?:always|never)
    (?:we|you (?:should|must|need to|have to)|we (?:should|must)|i(?: want| need|'?d like) you to) (?:always|never) (?!(?:have (?:this|that|\w* ?(?:problem|issue|trouble)s?)|hit|see|had|got|did|saw|said|heard|made|seem|forget|end up|get|run (?:into|out|late)|joke|argue|talk|lose|struggle|learn|manage|know|finish on time|(?:need|want) more|\w+[^e]ed)\b)\w+
    i(?: (?:really|much|strongly|generally|usually|always))? prefer(?! not| to$)|my preference is|i'?d (?:rather|prefer) (?:that )?you(?!.* th(?:e|is|at) )|i'?d (?:rather|prefer) .*(?:always|in general|by default)|i (?:always|never) (?:want|use|take|fly|book|work|eat|drink)
    i (?:like|want|hate|dislike|don'?t (?:like|want)) .*\b(?:always|n?ever(?! mind)|every|in general|by default|everywhere)
    i want (?:all|every) (?:[\w-]+ ){1,3}(?:in|as|to be|to have|to use|written|formatted)
    (?:whenever|every time|each time|any ?time) (?:you(?! \w+ (?:it|this|that)\b)|i ask)|(?:by default|in general),? (?:use|keep|write|put|reply|answer|send|book|assume)
    (?!(?:the|it|this|that|they|there|i)\b)(?:[\w`./-]+ ){1,5}(?:(?:must|should|have to|has to|needs? to) (?:always|never)|always (?:ha(?:ve|s) to|needs? to|(?:needs?|requires?) (?:an?|two|\d+)))
    (?:all|every) (?!(?:the|of|tests?|these|those|two|three|four|five|\d+) )(?:[\w`./-]+ ){1,4}(?:must|needs?(?! \w+ing$)|ha(?:ve|s) to)
    (?:in|for|on) this (?:repo|project|codebase|team|company|house),? (?:we|(?:all|every) (?:[\w-]+ ){1,3}(?:is|are) \w+ed)|(?:we|don'?t|do not|use|stop using) .* (?:in|across|throughout) (?:this|the whole|our|any) (?:repo|project|codebase|team|company)|stop \w+ing (?:.*\b(?:every|all|always)|\w+s (?:to|in|on) (?!the|this|that)(?:\w+ )?\w+[^si]s$)|(?:call me|refer to me as) (?-i:[A-Z])\w+
    (?:whenever|every time|each time|any ?time) (?:an?|some\w+|any\w+|we|there'?s) [^,]+, (?!(?:it|its|it's|the|this|that|i|we|they|he|she|there|my|our|\w+[^s]s|\w+ \w+[^s]s)\b)\w+
    for (?:all )?future \w+
  # Reports a decision. Kept, since it may carry the sentence.
  decision: |
    (?:we|(?:the )?(?:team|board|committee|council|management)|i)(?:'ve| have| has)?(?: all| just| finally)? (?:(?:decided|agreed)(?!(?: [\w-]+){0,4}? to (?!(?:use|drop|stop|keep|switch|move|migrate|standardi[sz]e|adopt|go with|stick|stay|always|never|only|not|no longer|require|ban|cap|limit|pin|freeze|deprecate|retire|support|store|charge|\w+ (?:all|every))\b))|settled on|standardi[sz]ed on)
    (?:(?:our|the|team|company) )?(?:new )?(?:rule|policy|convention|(?<= )standard|decision) (?:here )?is|it(?:'s| is| was) (?:been )?decided|(?:decided|agreed) (?:with|at|in) (?:(?! that )[^,:]){1,40}$|we (?:made|took|reached) (?:a|the) decision
    we(?:'ve| have)? (?:(?:switched|migrated) (?:over )?|(?:switched|migrated|moved) from .+ )to|we(?:'re| are) (?:standardi[sz]ing on|(?:going|sticking) with .+ (?:all|every))|we (?:only |no longer )use|we use .+ (?:now|everywhere|instead of \S+)
  # Introduces a decision that stands as a sentence of its own. Left out of what is saved.
  preamble: |
    ^(?:(?:we|(?:the )?(?:team|board|committee|council|management)|i)(?:'ve| have| has)? )?(?:decided|agreed)(?: [^,:]{0,40}?)?(?: that(?! (?:at|in|on|with|last)(?: \S+){1,3}$)|:)
    ^we (?:made|took|reached) (?:a|the) decision[^,:]{0,40}?(?: that|:)
    ^(?:our |the )?(?:rule|policy|convention) is(?: that|:)
  # A lasting fact about a person.
  personal: |
    (?:is|am|are|i'?m|\w+'s) (?:\w+ly )?(?:allergic to|(?:lactose|gluten)[ -]intolerant|(?:a )?vegetarian|(?:a )?vegan|colou?r[ -]?blind|diabetic|co?eliac|dyslexic)|ha(?:s|ve) an? \w+ allergy
    my (?:\w+'s )?(?:name|birthday|time ?zone|pronouns|home address|native language) (?:is|are)|i (?:live|am based) in(?! (?:fear|hope|dread|denial|the terminal)\b)|i (?:can'?t|cannot|don'?t|do not) (?:eat|drink|drive)
    (?:(?-i:[A-Z])\w+|my \w+) (?:can'?t|cannot|doesn'?t|does not) (?:eat|drink) (?!(?:with|at|in|on|before|until|there|here|out|much|enough|anything|the|that|this|it)\b)\w+
  # Makes an instruction general.
  habit: |
    always|never|every|each|whenever|any ?time|all
  # Makes an "always" or "never" a complaint, a joke or a resolution.
  venting: |
    lol|haha\w*|annoying|takes? forever|for some reason|somehow|typical|i'll|i'd(?! rather| prefer| like)|ridiculous|drives me \w+|i'?m never \w+ing|the (?:bug|crash|culprit|cause) (?:is|was)
    (?<=, )(?:do|don'?t|are|aren'?t) (?:we|you)\W*$|(?:everything|things|life) (?:will be|(?:is|are) going to be) \w+\W*$|i'?m (?:going to|gonna)|you(?:'re| are) (?:my|the) (?:favou?rite|best|hero)
  # Makes a decision one about how things are done, rather than about lunch.
  policy: |
    always|never|every|each|all|any|only|no|not|must|should|that|use|using|drop|stop|keep|switch\w*|migrat\w+|move[ds]?|adopt|standard\w*|require|ban|cap|limit|pin|freeze|deprecate|retire|rule|policy|convention|stay|stick
  # Opens a clause that limits the one after it.
  condition: |
    when(?:ever)?|if|before|after|for|in|on|at|with|during|unless|once|by default|every time|each time|any ?time
  # Opens a clause that only supposes.
  supposing: |
    if|unless|in case|whether
  # Says that something differs from what the agent believes. Left out of the new value.
  change: |
    (?<!for )(?<!right )now(?:adays)?|these days|any ?more|no longer|actually|as of \w+|^since (?:last )?\w+|since .*|(?:has |have |was |were |got )?(?:been )?(?:changed|moved|switched|migrated|relocated|converted|renamed|replaced|raised|lowered|increased|reduced|loosened|tightened|bumped|upgraded|updated|pushed(?: back)?(?= to \d)|cut(?= to)|doubled|halved|shortened|extended|rescheduled|dropped|(?:went|gone) (?:up|down)|(?:took|taken) over|reverted)|back(?= to)|(?:has|have|got) a new(?= [\w ]+(?:,|$))|(?:is|are) (?:gone|dead|retired|deprecated)
  # The words of `change` that as often just say how things stand: "it's 16:40 now".
  faint: |
    now|actually
  # A negation that describes a thing, and leaves its sentence positive.
  lacking: |
    without (?:an? |the )?\w+
  # Says when, not that, something changed. Left out of the new value: its group, where it has one.
  timing: |
    recently|yesterday|last (?:week|month|year|sprint|quarter|\w+day)|(?:a (?:few |couple of )?)?\w+ ago|a while back|(?:(?<=that )|(?<= it ))(?:when|after) .*|(?<=now )(?:that|with|after|due to|thanks to) .*
    (?:switched|migrated|upgraded) (?:\S+ ){0,4}?to (?:\S+ ){1,3}?((?:back )?in (?:the (?:spring|summer|autumn|fall|winter)|20\d\d|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*))$
  # In a saved line, sets a bound.
  limit: |
    must|should|above|below|under|over|at (?:most|least)|max(?:imum)?|minimum|limit|cap|threshold|quota|budget
  # Reports where a measurement stands, which does not move its bound.
  reading: |
    (?:is|are|sits) (?:now )?(?:at|down to|up to)|hit|reached
  # Adds to what is known rather than replacing it.
  additive: |
    (?<=\w )also|too$|as well|another|in addition|allergic|(?:using|i need|wants?|ask(?:ed|ing) for) \d+
  # Gives the size of a change, which is not the new value.
  difference: |
    by [$€£]?(?:\d[\d.,]*%?|two|three|four|five|ten)(?![\d:]| ?[ap]m| o'clock)(?: \w+)?(?:$| to)|(?:up|down|rose|fell) [$€£]?\d\S*|\S*(?:\d|two|three|four|five|ten)\S* (?:\w+ )?(?:more|less|fewer|extra|longer|shorter|later|earlier|higher|lower|cheaper|dearer)
  # Says that one thing has taken the place of another.
  replacement: |
    (?:changed|moved|switched|migrated|relocated|converted|rescheduled|renamed|upgraded|raised|lowered|increased|reduced|loosened|tightened|bumped)(?: [^,; ]+){0,4} to|(?:went|gone) (?:up|down) to|replaced (?:\S+ )?(?:by|with)|(?:took|taken) over
  # Opens a clause whose first word of substance is the thing chosen, not the subject.
  choice: |
    (?:always |only |i )?(?:use|prefer)|we(?:'re| are)? (?:only |now |all )?(?:use|using|on|do|go with)
  # Says what a thing is called. A second name replaces the first.
  naming: |
    (?:is|are) (?:called|named)|name is
  # Stands beside a person's name, and so marks one where capitals do not.
  honorific: |
    dr|mrs?|ms|prof
  # Says how a thing is doing, not what it is: "the vet is closed" does not rename the vet.
  state: |
    \w{2,}[^e]ed|fail(?:s|ing)|down|broken|slow|fast|busy|noisy|flaky|(?<!go )(?<!goes )out|off|away|sick|late|gone|done|ready|fine|good|bad|full|empty|green|red|took|ran|came|went
  # Says that the agent or its notes are wrong.
  denial: |
    ^(?:and |oh |ah )?(?:no|nope|nah)(?=\s*[,.!:—–-]| (?:i|we|it|it's|its|the|that|that's|thats|my|our)\b)|correction|out of date|(?:that|this|it)(?:'?s| has)? changed|we(?:'re| are) off \w+\W*$|outdated|not (?:right|true|correct)|(?:that'?s|that is|notes? (?:is|are)|memory is|you'?re|^) ?(?:wrong|incorrect|stale|old)|wrong(?=,)|(?:that'?s|thats|is) the (?:old|wrong) \w+|(?:update|fix|correct) (?:your|the) (?:notes?|memory)
  # Names the value that no longer holds, in its only group. `++` keeps a long word from being tried in every split.
  rejection: |
    ^((?:[^,; ]+ ){1,2}?)(?:isn'?t|is not|is no longer|doesn'?t|does not|no longer) [^,;]++(?=[,;] (?:\w+ ){1,2}(?:is|does)(?: now)?$)
    (?:we |i )?(?:(?:don'?t|do not) use|no longer use|(?:stop(?:ped)?|quit|not) using|(?:are|we're|moved) off|moved away from|dropped(?! to| from)|ditched|retired|left|ripped out|got rid of) ((?:[^,; ]++ ?){1,4}?)(?: any ?more)?(?=[,;]|(?<= )(?:and|but|for) |(?<=more)$)
    (?:do(?:es)?n'?t|do(?:es)? not|no longer) \w+ (?:with|in|at|on|to|from|via|for) ((?:[^,; ]++ ?){1,3}?)(?: any ?more)?(?=[,;])|no more (\S+)(?=,)
    (?:(?<!do )(?<!does )(?<!must )(?<!should )(?<!did )(?<!will )not|isn'?t|aren'?t|instead of|rather than|used to be|(?<=, )was) ((?:[^,;()— ]++ ?){1,4}?)(?: any ?more)?(?=(?<= )(?:but|for|to|in|on|now|from now|going forward|these days)\b|\s*[,;()—]|$)
    from (?!now |here |today )((?:[^,; ]+ ){1,4}?)(?=to )|replaced ((?:[^,; ]+ ){1,3}?)(?=with )|renamed ((?!from )\S+ )(?=to )
    (?:^|(?<=, ))((?:[^,; ]+ ){1,2}?)(?:(?:is|are|was|got|has been) (?:gone|dead|retired|deprecated|history|archived|removed|replaced(?! by| with)|decommissioned)|(?:has )?(?:left|quit)(?: the \w+)?)(?=[,;]| and |$)|(?<=replaces )(\S+)|(?:took|taken|takes) over(?=[^,;]* from ((?:[^,; ]++ ?){1,2}?)(?:[,;]|$| as | on | last ))
  # Holds only for the task at hand.
  one_off: |
    (?:just |only )?(?:for )?this (?:once|time)|this one|one[ -]off|for now|right now|for the (?:moment|time being|demo|next \w+)|at the moment|temporar(?:y|ily)|as an exception|until (?:i|we|then|tomorrow|it)|^until|(?<!save )(?<!remember )(?<!add )this (?:to|guy|ticket|order)|just for|while (?:i|we|you)|(?:and|to) see (?:if|whether|what)|i'?m (?:(?:on|in|at) (?:an?|my)|\w+ing so)|(?:yet|later)$|in (?:an|half an|\d+|a few|two|five|ten|fifteen|twenty) (?:hours?|min(?:ute)?s?)$|still (?:\w+ing|red|broken|down)|throwaway|tomorrow's|forgot to (?!mention|say|tell|add)\w+|by (?:mistake|accident)|accidentally|it'?s back|(?<=\w )until (?:\w+day|next|he|she|they|the end)|while \w+(?:'s| is| are)|in a (?:hurry|rush|meeting)
    (?<!from )(?<!as of )(?<!starting )(?<!effective )(?<!since )(?<!agreed )(?<!decided )(?<!starts )(?<!started )(?:today|tonight|this (?:morning|afternoon|evening))(?:'s)?
    (?:for|in|on|during) (?:this|that|the rest of this) (?!repo|project|codebase|team|company|house|account|customer|client|service|app\b|firmware|library|product|org|department|office|building|lab\b|shop|store|clinic|school|studio|kitchen|family)\w+|you just|(?:don'?t|do not|no need to) (?:save|remember|store|note)|off the record
    (?:on|in|at) (?:line \d+|my (?:branch|fork|checkout))|to (?:debug|test|try|repro\w*) (?:this|it|something)|(?:will|i'll) (?:revert|undo)
    (?:don'?t|do not) (?:change|update) (?:anything|(?:the|your) notes?)|(?:we|i)(?: have|'ve got) (?:the|an?|my) [\w ]+ at \d[\d:]*(?: ?[ap]m)?$
  # Ties a sentence to one coming day or week. It changes no rule, but a person may ask to have it kept.
  soon: |
    (?<!from )(?<!as of )(?<!starting )(?<!effective )(?:tomorrow|(?:this|next|coming) (?:week(?:end)?|month|sprint|(?:mon|tues|wednes|thurs|fri|satur|sun)day))(?:'s)?
  # Opens or marks a clause about how things once were.
  past: |
    (?<!, )(?<!it )(?<!is )(?<!are )(?<!be )used to|back (?:then|in|when)|(?:at|in) (?:my|our|the) (?:old|last|previous) \w+|(?:went|came) (?:to|out|through|from (?!\S+ to))|originally|previously|in the past|at the time|(?:we|they) (?:used|had|were)
  hypothetical: |
    what if|suppos(?:e|ing)|imagine|hypothetically|let'?s (?:say|assume)|^(?:say|assum(?:e|ing)) (?:that )?(?:we|i|they|it|the)|pretend|wonder(?:ing)?|maybe|perhaps|might|probably|thinking (?:about|of|out loud)|considering|not sure|i (?:think|guess|wish|heard|bet)|in theory|role-?play
    if (?:we|i) (?:ever|were|had|\w+ed)|(?<!i )would(?! you)|(?<!you )could(?! you)|we'd|(?:haven'?t|not|nothing'?s?) (?:yet |is )?decided|undecided|some ?day|one day|proposal|tempted|hopefully|in (?:my|the|this) (?:story|novel|game|dream)|i dream(?:t|ed)
    (?:plan(?:ning)?|hoping|about) to|would be nice|(?:we|i) may|(?:still )?(?:discussing|debating|evaluating)|rumou?r|(?:idea|option \w|suggestion|example)(?=:| [-–—] )
    (?:ha(?:ve|s)|did)(?: not|n'?t) (?:been )?(?:mov|chang|switch|migrat|renam|rais|lower)\w*|not true that|(?<=, )(?:is (?:that|this) )?(?:right|correct)$
  # Opens a question, with or without its mark.
  question: |
    (?:why|how|what|what'?s|who|where|which)(?! (?:i|we) )|when (?:is|are|do|does|did|will)|(?:is|are|does|did|should|shall|was|were|isn'?t|didn'?t) \w+|(?:do|can|could|will|have|has) (?:we|you|i|they|it)|would (?!you|like|love|be|prefer|rather)\w+
  # The words after it are someone else's.
  reported: |
    (?<!i )(?<!we )(?:says|said|wrote|writes(?! (?:to|in|into)\b)|claims?|reads(?=:| _)|told me|tells me|insists|swears|suggest(?:s|ed)|thinks|asks)|according to|apparently|forward(?:ed|ing)|fwd(?=:)|pasting|original message|i quote|^quote(?=:| _|$)
    (?:slack|message|msg|e-?mail|dm|text|comment|reply|ticket) from [\w. ]+(?=:)
  # Hands over a text to work on.
  handover: |
    translate|summari[sz]e|proofread|rewrite|rephrase|reword|paste[ds]?|pasting|(?:here'?s|(?:here|below|these) (?:is|are)|look at|review|read|check|got|found) (?:the|this|an?|my|their|what)|(?:this|these) (?:came|is|are|was) from|(?:write|draft|add|reply|send|tell|put|post|print)\b.*
    .*\b(?:below|above|following|attached|(?:this|the|their|his|her) (?:e-?mail|ticket|text|doc|article|message|thread|readme|page))
    ^(?!(?:in|for|on|with|about) )\w+ (?:this|these) [^:]*:|(?:(?<!ed )to|be|say|read|as|like|with)(?=:$)
  # Leads into a list of the person's own points, where any other lead-in is taken to hand over a text.
  agenda: |
    (?:a )?(?:few|couple(?: of)?|some|two|three|four|\d) (?:\w+ )?(?:things|points|updates|corrections)$
  sarcasm: |
    (?:oh|just) (?:great|wonderful|brilliant|fantastic|lovely|perfect|sure)|yeah,? right|^sure,.*(?:idea|plan|why not|feel like it)|who needs|what could (?:possibly )?go wrong|/s|jk|(?:just |i'?m |was )(?:kidding|joking)|sarcas\w+
    (?:by all means|^sure),? (?:always|never)|(?:always|never) .*, (?:(?:i )?(?:just )?love (?:that|it)|why not|that (?:really|totally) helps|(?:great|nice|good) (?:job|work|idea))\W*$
  # Takes back what was said just before.
  retraction: |
    (?:forget|scratch|scrap|ignore|disregard|strike|cancel|undo|hold off on) (?:that|it|this|what i (?:just )?said|my last)|never ?mind(?! the)|nvm|i take (?:that|it) back|i was wrong|my (?:mistake|bad)|on second thoughts?|(?:leave|keep|put) (?:it|that|things|everything) (?:back )?(?:as|how|the way it|like it)|changed my mind|(?:don'?t|do not) (?:save|remember|store) (?:that|this|it)
    wrong (?:project|repo|chat|window|thread|customer|client)|(?:don'?t|do not) bother\W*$|false alarm|ignore me|i (?:misread|misspoke|(?:got|had) (?:that|it) wrong|(?:was )?(?:mix|confus)(?:ed|ing))|mix(?:ed|ing) (?:that|it|them|things) up|wait,? no,? (?:that'?s|sorry)|^(?:wait|actually),? no(?:\W*$|, (?:don'?t|do not)(?=[,.!]|$))|let'?s not do (?:that|this|it)(?=[,.!]|$)|nothing(?:'s| has)? changed
  # A short message that takes back the one before it, unless it answers a question.
  second_thought: |
    ^(?:(?:oh|ah|hm+|um|actually|sorry|wait|(?:wh)?oops|h(?:ang|old) on)\W+){0,2}(?:hm+|actually|sorry|wait|(?:wh)?oops|h(?:ang|old) on)\W+(?:no|(?:that'?s )?wrong|that'?s not)(?:[,.]? [^\s\d]+){0,3}\W*$
  # Beside a saved value, says that it holds after all.
  unchanged: |
    still|after all|(?:is|was) (?:right|correct)|stays|remains
  # Opens a clause that asks for work.
  task: |
    then|now|next|let'?s|go|(?:can|could) (?:you|u)|add|fix|run|rerun|check|open|send|push|ship|commit|merge|make|set|change|update|rename|move|remove|delete|take|try|start|restart|write|draft|book|find|get|show|look|tell|use|switch|bump|put|give|create|build|deploy|redo|revert|carry on|continue|schedule|do|pick|choose|order|buy|call|email|reply|cancel|pay|ask|install|rewrite|refactor|implement|export|retry|trigger
    (?!(?:and|but|or|so|then|otherwise|since|because|if|when|unless|until|while|as|at|in|on|of|to|for|from|with|without|by|before|after|not|never|always|only|even|like|all|both|that|now|except|where|i|we|you|they)\b)\w+(?<![sg])(?<!ed)(?<!ly) (?:her|him|them|me|it|those|that \w+$)
  # Leans on words outside the sentence.
  dangling: |
    ^(?:it|its|it's|this(?! (?:repo|project|codebase|team|company|service|app)\b)|that|that's|thats|these|those|they(?:'re)?|them|s?he(?:'?s)?|his|her|their|same)|^(?:\w+ ){2,4}(?:on|to|in|with|for|from) (?:it|them)$
    ^(?:ever|always|every time)$|(?:do|does|did|doing|like) (?:it|this|that|so)|(?:this|that) way|the (?:above|former|latter|same (?:way|thing)|same$)|the (?!only)\w+ (?:one|version|option|draft|design|layout|wording)|(?:want|like|need) (?:it|that|those|them|these)$|that \w+$|(?:yours|mine|theirs)$|prefer the \w+$|^you(?:'re| are) (?:now )?an? \w+(?: \w+)?$|option \w|(?:on|with|about) (?:this|that)$|(?<=to )the other|the (?:first|second|third|last|other)(?: option| version| approach|$)|^(?:we |you )?\w+(?: \w+)? (?:it|this(?! (?:repo|project|codebase|team|company|service|app)\b)|that|them|those)
  # Opens a clause about one case, or about someone else's: "that job", "their trial".
  possessive: |
    his|her|their|(?:this|that|these|those) (?!(?:is|was|has|are|\w+ed|repo|project|codebase|team|service|app)\b)\w+
  # Opens a saved line whose subject is its heading.
  subjectless: |
    it|its|he|she|they|his|her|their|this|these|see|same|ditto|none|owner|contact|status|plan|has|is|pays|uses|prefers|runs|needs|wants|likes|lives|works|writes|speaks|requires|supports|depends|\w+[^e]ed (?:by|to|in|on|with|at|from|every|via)|written|built|allergic|[\w ]{1,20}:|.* (?:it|them)\W*$
  # A rule or a habit in the passive, in its parts.
  passive: |
    ^(?P<object>.{3,80}?) (?:is|are|must|should|ha(?:s|ve) to)(?P<adverb> (?:not|never|always|only))?(?: be)? (?P<verb>\w+)(?P<rest>.*)
  # Narrows what was said before it.
  restriction: |
    except|unless|only|but|if|when|until|while|however|provided|or|not|for|on|in
  # Leads into the only case that a claim holds for.
  case: |
    for|on|in|at|to|during|if|when|with|from
  # Stands before a value and changes what it promises.
  bound: |
    up to|at (?:least|most)|(?:more|less|fewer) than|about|around|roughly|under|over
  # Opens a clause that works something out from the value before it.
  inference: |
    so|which|that is|i\.e\.|meaning|making|hence
  # Opens a clause about the name before it.
  remark: |
    who|whose|which|because|since|s?he|his|her
  # Opens a sentence that only narrows the one before it.
  proviso: |
    unless|except|(?:but )?only (?:if|when|for|on|in)|but not|as long as
  # Opens a clause that leaves the subject.
  digression: |
    anyway|thanks(?! to)|thank you|cheers|sorry|btw|by the way|oh and
  # Starts a new clause without a comma.
  joint: |
    and|but|because|so|then
  # Titles of notes that hold a bit of everything.
  catch_all: |
    misc(?:ellaneous)?|general|notes|gotchas|tips|faq|other|memory|lessons(?: learned)?|learnings|reminders|inbox|scratch|things to remember|rules|conventions|preferences|habits
  # Makes an index hook a statement rather than a list of topics.
  assertion: |
    is|are|must|never|always|only|should|needs?|don'?t|do not|uses?|has|requires?|prefers?
  first_person: |
    i|i'?m|i've|i'd|i'll|me|my|mine|myself
  weekday: |
    (?:mon|tues|wednes|thurs|fri|satur|sun)days?
  month: |
    january|february|march|april|(?-i:May)|june|july|august|september|october|november|december|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)
  frequency: |
    hourly|daily|nightly|weekly|fortnightly|monthly|quarterly|yearly|annually
  number: |
    (?:half|quarter) (?:past |to )?(?:\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)
    two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|one(?= )
  # Units that can stand in for each other.
  measure: |
    ms|s|sec(?:ond)?s?|min(?:ute)?s?|h|hours?|days?|weeks?|months?|years?|[kmgt]i?b
  # Names the sort of an address, which its shape shows anyway.
  address: |
    e-?mail(?: address)?|address|url|link
  # Joins two values into a list or a range.
  range: |
    and|to|or|until

# Applied in order to what is saved, so that it reads well out of the conversation.
rewrites:
  '(do|does|is|are|ca|wo|did|should)nt': '\1n''t'
  'i''?m|i am': 'the user is'
  'i have': 'the user has'
  'i don''t': 'the user doesn''t'
  'i ((?:really |much |strongly |generally |usually |always |never |only )?)(prefer|like|want|hate|dislike|use|work|live|take|need|start|ask|say|eat|drink|book)': 'the user \1\2s'
  '(the user\b[^_]*? )my': '\1their'
  'my': 'the user''s'
  'me': 'the user'

phrases:
  said: "The user said: “{}”"
  # For a day that cannot be worked out for sure, such as "next Friday" on a Tuesday.
  dated: "{} (said on {})"
  formerly: " (previously {}, {})"
  mistake: "Use `{fixed}`, since `{failed}` fails"
  preparation: "Run `{fixed}` before `{failed}`, which fails otherwise"
  workflow: "These steps have worked repeatedly, in this order: {}"
  full_stop: "."
