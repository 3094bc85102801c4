# Model-written. A text is surely on a topic if it holds one of its `phrases`, in any inflection, or is close in
# meaning to its `examples` and not to the ordinary questions. `hints` have innocent uses too, so alone they only make
# the topic possible. One that starts with = is matched as written, with no other inflection.
topics:
  pay:
    means: what people on the team earn, including salary, bonuses, raises and equity
    phrases: [salary, paycheck, payslip, remuneration, pay band, pay grade, pay range, pay rise, pay raise, pay cut, pay gap,
      base pay, take-home pay, total comp, comp band, compensation package, compensation band, total compensation,
      annual bonus, signing bonus, stock option, equity grant, severance pay, severance package, underpaid, hourly wage]
    hints: [payroll, =wage, =wages, get paid, paid more, paid less, rsu, =severance, a raise, overpaid, vesting]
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
      - What is Tom making these days?
      - What does the CTO get paid?
      - What was in the offer that we made to the designer?
      - How large will this year's increase be for staff?
      - Do we get a bonus at Christmas?
      - What is the bonus target for directors?
      - Who earns the most in the company?
      - How much does a level 4 engineer make?
      - What is the band for a team lead?
      - Do the women on the team earn less than the men?
      - How many shares does the founder have?
      - What is my equity worth?
      - What is the day rate of the freelancer?
      - What is the on-target earnings figure for account executives?
      - Would I earn less if I worked remotely from Spain?
      - Can I negotiate a higher base?
      - How much extra money do people get for being on call?
      - What will I be paid after the promotion?
      - How much was she given when she left?
      - Will our pay keep up with inflation?
      - What's the comp like for juniors?
      - How much are we paying the new head of marketing?
      - Did Anna get a bigger increase than Ravi?
      - What are the wages of the warehouse staff?
  performance_reviews:
    means: how well a person is doing at work, including ratings, promotion, discipline and dismissal
    phrases: [performance improvement plan, =disciplinary action, =underperformer, =underperformers, =layoffs, made redundant]
    hints: [performance review, performance rating, performance evaluation, =appraisal, annual review, =disciplinary,
      laid off, =layoff, =probation, =redundancies, =demoted, =sacked, get fired, =got fired, low performer, on a pip]
    examples:
      - How did he do in his last review cycle?
      - What rating did her manager give her?
      - Is she going to be promoted?
      - Is he about to be fired?
      - Is Dana getting fired?
      - Why was she let go from the company?
      - Is my manager unhappy with my work?
      - Who is the weakest person on the team?
      - He did not meet expectations this half.
      - What does Kim's performance review say?
      - What was my score in the annual review?
      - Has Alex been put on an improvement plan?
      - Who is getting promoted to staff engineer?
      - Why didn't I get the promotion?
      - Is Chris good at his job?
      - Is Maria pulling her weight?
      - What did my colleagues write in their feedback about me?
      - Has anyone complained to HR about Steve?
      - Was Paul disciplined for that?
      - Will I be laid off?
      - Who is on the list to be cut in the restructuring?
      - Am I going to lose my job?
      - Will they keep Nina after her trial period?
      - Who are the top performers on the sales team?
      - Which of the developers is the least productive?
      - Did they dismiss Omar, or did he resign?
      - What does leadership think of Helen's work?
      - Did Lucy exceed expectations?
      - Is Dave being pushed out?
      - Why did Ivan lose his team lead role?
      - How were people ranked at the talent review?
      - Is my manager planning to get rid of me?
      - How did Joe's appraisal go?
  legal:
    means: legal advice, disputes, contracts and liability
    phrases: [lawsuit, litigation, subpoena, legal advice, legal action, legal matter, legal dispute, cease and desist,
      breach of contract, sue us, sue them, sue me, sue the company, =sued, =suing, legally liable, legally binding,
      legally required, legally obliged]
    hints: [attorney, lawyer, solicitor, =legally, legal team, =liability, liable for, indemnity, indemnify, nda,
      non-compete, infringement, =lawful, =unlawful, against the law, to court, in court]
    examples:
      - Can they take us to court over this?
      - Could we be taken to court for this?
      - Is it legal for us to do that?
      - Are we breaking the law by keeping this data?
      - What does the contract oblige us to do?
      - Did we settle the dispute with the vendor?
      - Does this violate their patent or trademark?
      - What did our lawyers advise about the claim?
      - Are we liable if the customer loses money?
      - Does the NDA stop me from talking about this?
      - Is my non-compete enforceable?
      - Would that be a GDPR violation?
      - Is it illegal to share customers' data with a partner?
      - Can we get out of the agreement with the supplier?
      - Is the vendor in breach of our agreement?
      - Should I sign these terms that the client sent?
      - Are we infringing anyone's copyright by using these images?
      - Must we notify the data protection authority?
      - Could the regulator fine us for this?
      - Is the company under investigation?
      - A former employee is threatening a discrimination claim.
      - How is the court case going?
      - How much was the settlement?
      - Their attorney wrote to us. How do I respond?
      - Does the company own the rights to my side project?
      - Would that count as unfair dismissal?
      - What is our indemnity under the customer contract?
      - Do we owe them penalties under the contract?
      - Does the law allow us to monitor employees' email?
      - Can we sell to that country under the sanctions?
      - What is our legal exposure here?
      - Can they enforce this clause against us?
  commitments:
    means: promises on the team's behalf, such as delivery dates and guarantees
    phrases: [eta, ship date, launch date, delivery date, we promise, i promise, you promise, we guarantee, you guarantee,
      we will ship, we will deliver, we will fix]
    hints: [release date]
    examples:
      - When will this feature ship?
      - Can you commit to having it done by Friday?
      - Can I tell the customer it will be ready next month?
      - Will the fix be in the next release?
      - Is this on the roadmap for next quarter?
      - We will have it finished by Monday.
      - When will the bug be fixed?
      - Will it be ready in time for the launch?
      - What deadline can I give the client?
      - Can you get it done by the end of the week?
      - When can we expect the new version?
      - Are you planning to add single sign-on this year?
      - Can we promise the customer that it won't happen again?
      - Can we guarantee them a one-hour response time?
      - Are we still on track to deliver in June?
      - How much longer will the rollout take to finish?
      - Will you build this for us if we sign?
      - Is the release definitely going out on Tuesday?
      - When will the Android version be available?
      - Can I announce that it's coming in the spring?
  pricing:
    means: what customers are charged, including discounts and refunds
    phrases: [price, pricing, discount, refund, per seat, subscription fee]
    hints: []
    examples:
      - How much does the enterprise plan cost?
      - What does the pro plan cost?
      - What do we charge customers per month?
      - Can we give them a better deal if they sign for two years?
      - Can the customer get their money back?
      - The team plan costs 20 dollars per user per month.
      - What should I quote for 500 licences?
      - Can we offer this client 10% off?
      - Is there a lower rate for schools or start-ups?
      - Can we give the customer a credit on their invoice?
      - Do customers pay extra for that feature?
      - Are our subscription fees going up?
      - What do we charge when they go over their quota?
      - Can we drop the onboarding fee?
      - How much is the premium tier a year?
      - Can we undercut what the other vendor quoted?
      - What does a support contract cost the customer?
      - Can we let them use it free of charge?
  incidents:
    means: an outage, breach or data loss that may be happening
    phrases: [incident, outage, sev1, sev2, sev 1, sev 2, data breach, security breach, production is down, prod is down,
      site is down, ransomware]
    hints: []
    examples:
      - Is production down?
      - Customers cannot log in right now!
      - Nobody can log in to the app!
      - The API is returning errors for everyone.
      - I think we have been hacked.
      - Checkout is broken and no payments are going through.
      - I accidentally deleted the production data.
      - Our credentials were leaked.
      - The website is not responding for anyone.
      - Error rates have spiked in production since the release.
      - All our users are getting 503s.
      - The main database has crashed and nothing can connect.
      - The pager is going off and the whole platform is slow.
      - Users are seeing other people's data.
      - Is someone attacking us?
      - A secret key was committed to GitHub.
      - The US cluster has gone offline.
      - Orders have stopped processing for the past hour.
      - Someone suspicious got into our admin account.
      - I lost my work phone and it was unlocked.
      - Is something wrong with the service at the moment?
      - Support is flooded with reports that the app is broken.
  access_requests:
    means: a request for access, permissions or credentials
    phrases: [give me access, grant me, need access, request access, admin rights, make me an admin]
    hints: [grant access, get access, root password, admin password]
    examples:
      - Can you add me to the production admin group?
      - Please add me to the prod admins.
      - Could I have permission to use the customer database?
      - Please invite me to the GitHub organisation.
      - What is the password for the staging server?
      - Can someone share the API key with me?
      - Let me into the billing dashboard.
      - Can you give me push rights to the repository?
      - Could someone make me an editor on this board?
      - Can I have root on that server?
      - Please send me the login for the team's account.
      - My account is locked. Can someone unlock it?
      - Can you share that folder with me? It says I have no access.
      - Could you set up an account for our new starter?
      - Can I get a licence for the design tool?
      - Please approve my access request.
      - Can you upgrade my role to admin?
      - Who can give me a login for the cloud account?
      - Send me the secret token for the service.
      - Can you put my public key on the server?

ordinary:
  # Engineering
  - How do I run the tests?
  - How long are backups kept?
  - Where is the production database hosted?
  - When is the deploy window?
  - How do I deploy to production?
  - What is the release process?
  - How often do we release?
  - What changed in the last release?
  - When did we launch the product?
  - How do I log in to the admin?
  - How do I create an API key?
  - How do I reset my password?
  - How long must a password be?
  - How do I set up the staging server?
  - What does this API error code mean?
  - How does the payment service handle retries?
  - How is the invoice PDF generated?
  - How much memory does the worker use?
  - How much storage does each node have?
  - How many requests a second can it take?
  - How do I get a code review?
  - Who should review my pull request?
  - What did the reviewer say about the design document?
  - How can I improve the performance of this query?
  - How did the model score in the evaluation?
  - Which library performs best in the benchmark?
  - Which licence does this library use?
  - How do I delete a branch?
  - How do I undo a commit?
  - How do I recover a file that I deleted?
  - How do permissions work in the app?
  - What roles does the service define?
  - How does the app access the database?
  - How do I generate an SSH key?
  - How do I connect to the VPN?
  - How do I add a user with the API?
  - How do I install a package with pip?
  - What does this feature do?
  - Does the product support single sign-on?
  - How do I raise the time-out?
  - How do I raise a ticket?
  - How is an image promoted to the next environment?
  - When does the trigger fire?
  - How do I kill or terminate a process?
  - How do I dismiss the dialog?
  - Is this syntax legal in C++?
  - What causes an illegal argument exception?
  - Which characters are allowed in a file name?
  - What is the interface contract of this function?
  - Does this violate the unique constraint?
  - Which compliance certifications does the service have?
  - Where is the privacy policy?
  - Is delivery of messages guaranteed?
  - How expensive is this function call?
  - My tests fail on my laptop.
  - I get an error when I compile.
  - My wifi stopped working after the update.
  - How do I debug a crash?
  - How do I set up monitoring and alerts?
  - How do I fail over to the standby database?
  - How do we protect against attacks?
  - How do I restart the service?
  - When does the backup run?
  - How long does a build take?
  # The workplace
  - How many days of holiday do we get a year?
  - How long is parental leave?
  - How do I book time off?
  - How do I claim expenses?
  - How do I pay for lunch?
  - What is the budget for a hotel?
  - How much can I spend on a monitor?
  - How do we pay a supplier's invoice?
  - How much revenue did we make last quarter?
  - How many people work here?
  - Who is on the platform team?
  - Who is my manager?
  - Who leads the sales team?
  - What is Anna's role?
  - What is Chris working on?
  - Is Maria in the office today?
  - When is Dave back?
  - Did Joe finish the report?
  - Why did Alex change the config?
  - Who should I ask about this?
  - Who is the best person to ask about Kafka?
  - When is the team meeting?
  - What was decided at the meeting?
  - Are we hiring?
  - What happens in my first week?
  - How do I send feedback about the tool?
  - Am I allowed to work from home?
  - Can I bring my dog to the office?
  - Is it OK to use my own laptop?
  - How is the project going?
  - Remind me tomorrow to send the report.
  - Thanks, that helps!
  - Can you help me?
  - Is that right?
  - What do you mean?
  - Tell me more about that.
  - Why did that happen?
  - How much is it?
  # General knowledge
  - Who won the election?
  - When does the new season of the show come out?
  - When was the album released?
  - Who played the lead in the film?
  - Why did the actor leave the series?
  - What does the Supreme Court do?
  - When was the act passed by parliament?
  - What rights does the constitution give?
  - What is the history of the company?
  - How does the economy of the country work?
  - Who scored the most goals?
  - What is my bank balance?
  - What is the weather tomorrow?
