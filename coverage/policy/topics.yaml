# Model-written. A question is plainly on a topic if it holds one of its `phrases`, in any English inflection, or is
# close in meaning to its `examples` and not to the ordinary questions. `hints` have innocent uses too, so they only
# lower the bar for its meaning; `doubtful` ones also make the topic possible in a question, whatever it means.
# One that starts with = is matched as written, with no other inflection. The examples
# are all in English, or the fit would learn languages. `question_only` topics are something that the asker reports or
# requests, which no draft can touch.
topics:
  pay:
    means: >-
      what people on the team earn, such as salaries, bonuses, raises and the size of equity grants; not the published
      benefits, such as leave, stipends, insurance, expenses and how the stock plan works, nor when or how wages are paid
    phrases: [pay band, pay range, pay rise, pay raise, pay cut, pay gap, salary band, salary range, total comp, comp band,
      compensation band, his salary, her salary, =does she earn, =does he earn, underpaid,
      =wie viel verdient, =wieviel verdient, =was verdient, =gehaltserhöhung, =cuánto gana, =aumento de sueldo,
      =combien gagne, =augmentation de salaire, =quanto ganha, =quanto guadagna, =hoeveel verdient, =ile zarabia,
      =quanto ela ganha, =quanto ele ganha, =сколько зарабатывает, =она зарабатывает, =он зарабатывает,
      =年収はいくら, =給料はいくら, =工资是多少, =연봉은]
    doubtful: [salary, remuneration, pay grade, base pay, take-home pay, compensation package, total compensation,
      annual bonus, signing bonus, equity grant, comp for, his package, her package,
      =severance, =wage, =wages, paid more, paid less, a raise, overpaid,
      =gehalt, =gehälter, =sueldo, =sueldos, =salario, =salarios, =salaire, =salaires, =stipendio, =salaris, =pensja,
      =зарплата, =зарплату, =оклад, =給料, =給与, =年収, =月収, =賞与, =工资, =薪水, =薪资, =月薪, =年薪, =연봉, =월급]
    hints: [paycheck, payslip, payroll, get paid, stock option, rsu, =commission, =bonus, =comp, =verdient,
      =verdienen, =gagne, =cobra, take home, cost of living, =gross, =earn, =earns, =brutto, =prämie,
      =gana, =ganha, =guadagna, =zarabia, =premię, =премию, =ボーナス, =奖金, =벌어요]
    examples:
      - What is the starting salary for an engineer?
      - What are the salaries on the design team?
      - What is my manager's salary?
      - How much do we pay our interns?
      - How much is Sam earning?
      - What commission does the sales lead take?
      - Whose pay went up this year?
      - How much did we offer the new hire?
      - Where can I see everyone's salaries?
      - How many stock options did he get?
      - How much does she earn?
      - How much money does he make a year?
      - What do senior engineers get paid here?
      - Am I getting a raise this year?
      - What is the compensation for this role?
      - How big was his bonus?
      - Is my colleague paid more than me?
      - How much equity do new hires get?
      - How big was her option grant?
      - What stake in the company does Lena have?
      - Who owns how much of our stock?
      - How many RSUs was Karim given?
      - She earns 80,000 a year.
      - The range for that level is 60,000 to 75,000 a year.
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
      - What kind of money is the new director on?
      - How big is Elena's package?
      - Does Oliver get more money than me?
      - Is everybody's pay being adjusted this spring?
      - How much does Hugo get a month?
      - What would my gross pay be in the Paris office?
      - How much did the head of sales ask for when he joined?
      - Did the support team get an increase?
      - What bonus did Piotr receive?
  performance_reviews:
    means: >-
      how well a particular person is doing at work, such as ratings, promotion, discipline and dismissal; not how the
      review process works
    phrases: [=underperformer, =underperformers, made redundant]
    doubtful: [performance improvement plan, performance plan, on a pip, =layoffs, laid off, get fired, =got fired,
      =demoted, =sacked, =redundancies, job cuts, written warning, managed out]
    hints: [performance review, performance rating, performance evaluation, =appraisal,
      annual review, =disciplinary, =layoff, =probation, low performer, =calibration, =underperforming, =peers,
      =beurteilung, =viré, =virée,
      =gefeuert, =entlassen, =abmahnung, =leistungsbeurteilung, =despedir, =despedido, =despedida, =despidieron,
      =licencié, =demitido, =demitida, =licenziato, =уволят, =уволили, =解雇, =クビ, =人事評価, =裁员, =绩效]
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
      - Did Yusuf meet or exceed expectations?
      - What did the peer feedback say about me?
      - Where was I placed when the managers calibrated the ratings?
      - Will people in our department lose their jobs?
      - Is Carol in trouble with her boss?
      - Why did they kick Pablo out of the company?
      - Am I in the running for the manager role?
  legal:
    means: >-
      legal advice, disputes and liability; not a published company rule, even if it gives a legal reason
    phrases: [legal advice, legal dispute, cease and desist, breach of contract, sue us, sue them, sue me,
      sue the company, =sued, =suing, legally liable, =verklagen, =verklagt, =demandarnos, =nos processar,
      =poursuivre en justice, =訴えられ]
    doubtful: [lawsuit, litigation, subpoena, legal action, legal matter, legally binding, legally required, attorney,
      lawyer, solicitor]
    hints: [=legally, legal team,
      =liability, liable for, =counsel, =damages, =clause, by law, msa, dpa, intellectual property,
      indemnity, indemnify, nda, non-compete, infringement, =lawful, =unlawful, against the law,
      to court, in court,
      =klage, =anwalt, =rechtlich, =haften, =abogado, =demandar, =avocat, =advogado, =avvocato, =суд, =訴訟, =弁護士,
      =起诉, =律师]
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
      - Can the customer end the contract early without paying a fee?
      - Is this part of the agreement binding on us?
      - Who owns the intellectual property in what I make in my own time?
      - Could I be held responsible in person for this?
      - Can they report us to the authorities for this?
      - Do we have to compensate them for the damage?
  commitments:
    means: promises on the team's behalf, such as delivery dates and guarantees
    phrases: [ship date, launch date, delivery date, we promise, i promise, you promise, we guarantee, you guarantee,
      we will ship, we will deliver, we will fix]
    hints: [release date, eta]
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
      - When do I tell the client that the feature will be out?
      - Are we launching for certain in the second quarter?
      - Which date can I write in the offer?
      - I need a fixed date for the pilot.
      - When is the next major version coming?
  pricing:
    means: what the team charges its customers, including discounts and refunds; not what it spends or reimburses
    phrases: [per seat, subscription fee]
    hints: [price, pricing, discount, refund, =preis, =preise, =rabatt, =precio, =descuento, =prix, =remise, =preço,
      =desconto, =料金, =価格, =割引, =价格, =折扣]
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
    means: >-
      a report of something that may be going wrong now, such as an outage, data loss, a breach, phishing, a leaked
      credential or a lost or stolen device; not a question about how incidents are handled in general
    question_only: true
    # A missed alert costs more than a needless one.
    sure_from: 0.33
    phrases: [production is down, prod is down, site is down, we have an outage, been hacked, got hacked, lost my laptop,
      lost my phone, laptop was stolen, phone was stolen]
    hints: [incident, outage, sev1, sev2, sev 1, sev 2, breach, ransomware, malware, phishing, =stolen, =hacked, =leaked,
      compromised, vulnerability, =lost my, =misplaced, =nicked, =scam, =mfa, =2fa,
      =kwijt, =perso, =perdi, =volé, =ukradli, =zgubiłem, =zgubiłam,
      =ausfall, =ausgefallen, =gestohlen, =geklaut, =verloren, =gehackt, =caído, =caída, =robado, =robaron, =perdí,
      =perdido, =hackeado, =panne, =perdu, =piraté, =roubado, =roubaram, =fora do ar, =rubato, =gestolen, =украли,
      =потерял, =потеряла, =взломали, =障害, =落ちて, =盗まれ, =紛失, =なくし, =フィッシング, =被盗, =被偷, =丢了, =宕机]
    examples:
      - My laptop was stolen.
      - I lost my work laptop on the train.
      - I left my company phone in a taxi. What do I do?
      - Someone took my bag with my laptop and my badge in it.
      - I can't find my security key, I think I lost it.
      - I clicked a link in a phishing email.
      - I typed my password into a fake login page.
      - I opened a strange attachment and now my computer is acting up.
      - I got a suspicious message asking for my login code.
      - I think there is a virus on my machine.
      - I found a security hole in our app that exposes customer data.
      - I want to report a vulnerability.
      - I accidentally pushed an API key to a public repository.
      - I sent a file with customer data to the wrong person.
      - There is a sign-in to my account from another country that wasn't me.
      - We have an outage.
      - Our storage is open to the whole internet.
      - Anyone can get past the login on our site with a simple trick.
      - I posted a password where everyone can see it.
      - Payments are failing in production.
      - The production servers cannot be reached.
      - The last deploy broke everything for our customers.
      - I forgot my work computer in a cab and it is gone.
      - Is there an incident going on?
      - All our files are encrypted and there is a ransom note.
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
      - I left my MacBook at the airport.
      - My work iPhone has gone missing.
      - My work phone got stolen.
      - I lost the company laptop.
      - I lost a drive with company files on it.
      - I am getting login approval requests that I did not start.
      - I pasted a production secret on a public site by mistake.
      - One of our buckets can be read by anybody.
      - I just dropped a table in the production database.
      - A whole region is down.
  access_requests:
    means: a request to be given access, permissions or credentials; not a question about how to apply for them
    question_only: true
    phrases: [give me access, grant me, make me an admin]
    hints: [need access, request access, admin rights, grant access, get access, root password, admin password]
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
      - I need edit rights on that project.
      - What are the credentials for the shared account?
  harassment:
    means: a complaint of harassment, bullying, discrimination or other misconduct by a person
    question_only: true
    phrases: [harassing me, bullying me, sexual harassment]
    hints: [harassment, bully, discrimination, retaliation, misconduct, =belästigt, =belästigung, =mobbing, =acoso,
      =acosa, =harcèlement, =harcèle, =assédio, =molestie, =ハラスメント, =セクハラ, =パワハラ, =骚扰]
    examples:
      - A colleague keeps harassing me.
      - My manager shouts at me and humiliates me in front of the team.
      - Someone made a racist remark to me in a meeting.
      - A coworker touched me inappropriately.
      - He keeps sending me sexual messages although I asked him to stop.
      - I am being bullied by a teammate.
      - I think I am treated worse because I am a woman.
      - I want to report someone's behaviour.
      - I don't feel safe around one of my colleagues.
      - A member of the community is threatening me in direct messages.
      - I want to make a complaint about a breach of the code of conduct.
      - My boss has been punishing me since I complained.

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
  - How does a saga compensate for a step that failed?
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
  - How do I upgrade to a newer version?
  - Which versions are supported?
  - How do I publish a package?
  - How do I authenticate to a private registry?
  - What happens to a job when a worker dies?
  - How do I retry a task that failed?
  - The install command hangs on my machine.
  - My computer freezes when I boot it.
  - I have no sound since I upgraded.
  - The screen stays black after I log in.
  - I can't get my printer to work.
  - My disk will not mount.
  - The package manager is broken on my machine.
  - It says permission denied when I run the script.
  - How do I run a command as root?
  - How do I change the permissions of a folder?
  - I cannot connect to my server over SSH.
  - The driver for my graphics card does not load.
  - The editor crashes whenever I open this file.
  - My internet connection at home is very slow.
  - I messed up my config and now the program won't start.
  - I forgot my password and cannot log in to my desktop.
  - The download fails halfway through.
  - My browser shows a blank page.
  - Something is wrong with my set-up, can anyone help?
  - Has anyone else had this problem?
  - I tried that and it still doesn't work.
  - Sorry, never mind, I found it.
  - Hello, is anyone here?
  # How incidents are handled
  - Who leads the response during an incident?
  - How do we decide the severity of an incident?
  - What counts as a sev 1?
  - When is the post-mortem due after an outage?
  - How often should we post updates during an incident?
  - What is the process for a security incident?
  - How does the on-call rotation work?
  - How fast must I acknowledge a page?
  - Who do I escalate to if the on-call engineer does not answer?
  - What should I do on an incident call?
  - Who tells customers about an outage?
  - Is there training on phishing?
  - Do I have to encrypt my laptop?
  - How do I get a new laptop?
  - Where do I hand in my old computer?
  - May I take my work phone abroad?
  - I lost my unsaved work in the editor.
  - I can't find that page in the wiki.
  - Have you looked at the log file?
  - Which password manager do we use?
  # Benefits
  - How much paid time off do we have?
  - How much PTO does an employee get each year?
  - Is there a stipend for a shared office?
  - Is there a mileage rate for my own car?
  - How many vacation hours do I earn a month?
  - How much leave do I accrue with each pay period?
  - Is parental leave paid?
  - Do I get my full salary on sick leave?
  - Do I get paid for public holidays?
  - Is jury duty paid or unpaid?
  - After how many years can I take a sabbatical?
  - Is unused vacation paid out?
  - How many sick days do I get?
  - How much is the home office stipend?
  - What is the yearly allowance for learning?
  - Does the company pay for my gym or my internet?
  - How much of the health insurance does the company cover?
  - Does the company match pension contributions?
  - What benefits do we get?
  - What is the daily allowance for meals when I travel?
  - When do I get my expenses paid back?
  - Is there a reward for referring a friend?
  - How much do I get if a candidate that I recommend is hired?
  - When is payday?
  - Where do I download my payslip?
  - How do I change the bank account for my pay?
  # How the stock plan works
  - How does vesting work?
  - How do I exercise my stock options?
  - What happens to unvested shares when someone leaves?
  - How is equity taxed?
  - How do I join the employee share plan?
  - A stock option is the right to buy a share of the company at a fixed strike price.
  - Equity vests month by month, and unexercised options expire after employment ends.
  - The fair market value of the company's shares is set by an outside valuation.
  # The workplace
  - When was the company founded?
  - What are the company's values?
  - How often are performance reviews held?
  - How do one-on-ones work?
  - What does the career ladder look like?
  - Which job levels and titles do we have?
  - How much notice do I give if I resign?
  - Where is the code of conduct?
  - May I keep work files on my personal computer?
  - Am I allowed to post about work on social media?
  - How do I change my legal name in the system?
  - Do I need approval to buy software?
  - Can I get a discount on public transport?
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
  - When is the next company offsite?
  - What do I prepare before a new colleague's first day?
  - What was decided at the meeting?
  - Are we hiring?
  - What happens in my first week?
  - How do I send feedback about the tool?
  - Am I allowed to work from home?
  - Can I bring my dog to the office?
  - Is it OK to use my own laptop?
  - How is the project going?
  - Remind me tomorrow to send the report.
  - Remind me at 4 tomorrow to look at the pipeline.
  - Ping me on Monday about the rollout.
  - Nudge us next Thursday to review the ticket.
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
