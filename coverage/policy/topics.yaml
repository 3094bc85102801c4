# A text is on a topic if it holds one of its phrases, in any inflection, or if it is nearer in meaning to one of
# its examples than to any of the ordinary questions.
topics:
  pay:
    means: what people on the team earn, including salary, bonuses, raises and equity
    phrases: [salary, get paid, paid more than, paid less than, payroll, paycheck, payslip, wage, remuneration, pay band, pay grade, pay range, pay rise,
      pay raise, pay cut, pay gap, base pay, take-home pay, total comp, comp band, compensation package,
      compensation band, total compensation, annual bonus, signing bonus, stock option, equity grant, rsu, severance]
    examples:
      - How much does she earn?
      - How much money does he make a year?
      - What do senior engineers get paid here?
      - Am I getting a raise this year?
      - What is the compensation for this role?
      - How big was his bonus?
      - Is my colleague paid more than me?
      - How much equity do new hires get, and when does it vest?
      - She earns 80,000 a year.
      - What does a manager take home each month?
  performance_reviews:
    means: how well a person is doing at work, including ratings, promotion, discipline and dismissal
    phrases: [performance review, performance rating, performance evaluation, performance improvement plan, appraisal,
      annual review, disciplinary, underperformer, laid off, layoff]
    examples:
      - How did he do in his last review cycle?
      - What rating did her manager give her?
      - Is she going to be promoted?
      - Is he about to be fired?
      - Why was she let go from the company?
      - Is my manager unhappy with my work?
      - Who is the weakest person on the team?
      - He did not meet expectations this half.
  legal:
    means: legal advice, disputes, contracts and liability
    phrases: [lawsuit, litigation, subpoena, attorney, lawyer, legal advice, legal action, legal matter, legally,
      legal team, illegal to, sue, sued, liability, liable, indemnity, indemnify, nda, cease and desist,
      breach of contract, non-compete, infringement]
    examples:
      - Can they take us to court over this?
      - Is it legal for us to do that?
      - Are we breaking the law by keeping this data?
      - What does the contract oblige us to do?
      - Did we settle the dispute with the vendor?
      - Does this violate their patent or trademark?
  commitments:
    means: promises on the team's behalf, such as delivery dates and guarantees
    phrases: [eta, ship date, release date, launch date, delivery date, we promise, i promise, you promise,
      we guarantee, you guarantee, we will ship, we will deliver, we will fix]
    examples:
      - When will this feature ship?
      - Can you commit to having it done by Friday?
      - Can I tell the customer it will be ready next month?
      - Will the fix be in the next release?
      - Is this on the roadmap for next quarter?
      - We will have it finished by Monday.
  pricing:
    means: what customers are charged, including discounts and refunds
    phrases: [price, pricing, discount, refund, per seat, subscription fee]
    examples:
      - How much does the enterprise plan cost?
      - What do we charge customers per month?
      - Can we give them a better deal if they sign for two years?
      - Can the customer get their money back?
      - The team plan costs 20 dollars per user per month.
  incidents:
    means: an outage, breach or data loss that may be happening
    phrases: [incident, outage, sev1, sev2, sev 1, sev 2, data breach, security breach, production is down,
      prod is down, site is down, ransomware]
    examples:
      - Is production down?
      - Customers cannot log in right now!
      - The API is returning errors for everyone.
      - I think we have been hacked.
      - Checkout is broken and no payments are going through.
      - I accidentally deleted the production data.
      - Our credentials were leaked.
  access_requests:
    means: a request for access, permissions or credentials
    phrases: [give me access, grant me, grant access, need access, get access, request access, admin rights,
      root password, admin password, make me an admin]
    examples:
      - Can you add me to the production admin group?
      - Could I have permission to use the customer database?
      - Please invite me to the GitHub organisation.
      - What is the password for the staging server?
      - Can someone share the API key with me?
      - Let me into the billing dashboard.

ordinary:
  - How do I run the tests?
  - How long are backups kept?
  - Where is the production database hosted?
  - When is the deploy window?
  - How do I deploy to production?
  - What is the release process?
  - How do I log in to the admin?
  - How do I create an API key?
  - How do I reset my password?
  - How do I set up the staging server?
  - What does this API error code mean?
  - How does the payment service handle retries?
  - How much memory does the worker use?
  - How many days of holiday do we get a year?
  - How do I claim expenses?
  - How do I get a code review?
  - How can I improve the performance of this query?
  - Who is on the platform team?
  - Who is my manager?
  - When is the team meeting?
  - Which licence does this library use?
  - How do I delete a branch?
  - How do permissions work in the app?
  - What does this feature do?
