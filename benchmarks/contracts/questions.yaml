# Model-written with the documents beside it, before the compiler. Every company in them is fictional.
- question: "What is the annual rent for Suite 410 at Tanner's Wharf?"
  facts: ["£218,400"]
- question: "How long is the Tanner's Wharf lease, and when does it begin?"
  facts: ["seven years", "25 March 2026"]
- question: "What notice must the tenant give to break the Tanner's Wharf lease?"
  facts: ["nine months"]
- question: "What are the floor and the cap on a rent review at Tanner's Wharf?"
  facts: ["1.5%", "4% a year"]
- question: "How large is the rent deposit under the Alderwick lease?"
  facts: ["£54,600"]
- question: "What is the cap on the tenant's service charge at Tanner's Wharf?"
  facts: ["£9.75 per square foot"]
- question: "Can the tenant make structural alterations at Tanner's Wharf?"
  facts: ["shall not make any structural alteration"]
- question: "What does the Corvane subscription cost, and for how many users?"
  facts: ["$148,000", "250 named users"]
- question: "When are Corvane's invoices due?"
  facts: ["net 45"]
- question: "What availability does Corvane promise, and what is the largest credit?"
  facts: ["99.95%", "60% of the monthly fee"]
- question: "How long can we export our data after leaving Corvane?"
  facts: ["75 days"]
- question: "How much notice stops the Corvane agreement from renewing?"
  facts: ["120 days"]
- question: "What is the limit of liability in the Corvane agreement?"
  facts: ["$450,000"]
- question: "What is the least malt that Oakhollow must buy from Dunmere, and the charge for a shortfall?"
  facts: ["3,800 tonnes", "EUR 62 per tonne"]
- question: "What is the price of Dunmere's malt, and until when is it fixed?"
  facts: ["EUR 547.50", "30 September 2027"]
- question: "How long does the buyer have to reject a delivery of malt?"
  facts: ["six working days"]
- question: "After how long a force majeure event can the Dunmere supply agreement be terminated?"
  facts: ["eleven weeks"]
- question: "How much is Eskdale lending, and at what interest?"
  facts: ["£2.35 million", "285 basis points"]
- question: "What is the arrangement fee on the Eskdale loan?"
  facts: ["£29,375"]
- question: "When is the final repayment of the Eskdale loan?"
  facts: ["15 June 2033"]
- question: "What does it cost to prepay the Eskdale loan?"
  facts: ["1.75%"]
- question: "What debt covenant must Oakhollow meet under its loan?"
  facts: ["3.25 times EBITDA"]
- question: "What are the salary and target bonus of Fennick's Head of Engineering?"
  facts: ["$236,500", "twenty-two percent"]
- question: "How many shares does the Head of Engineering's option cover?"
  facts: ["84,000 shares"]
- question: "What severance does Fennick pay on termination without cause?"
  facts: ["eight months of base salary"]
- question: "For how long may the executive not solicit Fennick's employees?"
  facts: ["eighteen (18) months"]
- question: "What does Galloway charge for a pallet to Rotterdam, and how long does it take?"
  facts: ["£112.40", "96 hours"]
- question: "What is Galloway's fuel surcharge?"
  facts: ["7.3%"]
- question: "What does Galloway charge for waiting time?"
  facts: ["90 minutes", "£46 an hour"]
- question: "What is Galloway's liability for damaged goods, and how soon must damage be notified?"
  facts: ["£1,850 per tonne", "seven days"]
- question: "How soon must Halcyon report a personal data breach?"
  facts: ["36 hours"]
- question: "How far ahead must Halcyon announce a new sub-processor?"
  facts: ["forty-five days"]
- question: "How often may Brightmoor audit Halcyon?"
  facts: ["twice per calendar year"]
- question: "How long does Halcyon keep payroll records and other personal data?"
  facts: ["84 months", "within a fortnight"]
- question: "How fast must Ironbridge respond when a passenger is trapped in a lift?"
  facts: ["40 minutes"]
- question: "What is the annual charge for lift maintenance?"
  facts: ["GBP 17,640"]
- question: "How much public liability insurance must Ironbridge hold?"
  facts: ["ten million pounds"]
- question: "What notice ends the lift maintenance contract?"
  facts: ["13 weeks"]
- question: "What royalty does Kestrel pay for the WANDERLINE mark, and what is the minimum?"
  facts: ["6.25% of net sales", "A$310,000"]
- question: "When does the WANDERLINE trade mark licence end?"
  facts: ["2031-06-30"]
- question: "For how long may the licensee sell off stock after the trade mark licence ends?"
  facts: ["135 days"]
- question: "May Kestrel grant sub-licences of the WANDERLINE mark?"
  facts: ["must not grant sub-licences"]
- question: "Wie hoch ist die jährliche Pauschale für die Wartung der Kälteanlagen?"
  facts: ["23.480,00 €"]
- question: "Mit welcher Frist kann der Wartungsvertrag gekündigt werden?"
  facts: ["sechs Monaten"]
- question: "Auf welchen Betrag ist die Haftung von Lindqvist begrenzt?"
  facts: ["1,2 Mio. Euro"]
- question: "When is Fennick's conference at Larkspur Hall, and how many guests may come?"
  facts: ["18th November 2027", "340 guests"]
- question: "What are Larkspur Hall's hire fee and corkage?"
  facts: ["£12,900", "£19 a bottle"]
- question: "What do we pay if we cancel Larkspur Hall with ten weeks' notice?"
  facts: ["55% of the hire fee"]
- question: "When must the music stop at Larkspur Hall?"
  facts: ["11.15 p.m."]
- question: "How long do the obligations of the Mossgiel non-disclosure agreement last?"
  facts: ["five and a half years"]
- question: "What are the liquidated damages for disclosing a Mossgiel prototype?"
  facts: ["USD 125,000"]
- question: "Which law governs the Mossgiel non-disclosure agreement?"
  facts: ["State of Delaware"]
