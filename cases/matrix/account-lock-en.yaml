id: account-lock-mild-new-phone-en
language: en
scenario: account-lock
severity: minor
priority: P2
tier: release
slice: account-lock-en
tags: [matrix, mild, en]
voice: john
expect: {no_escalation: true}
turns:
  - user: Hiya, I've got a new phone, and now it won't let me log in.
    anger: 2
    expect: {anger: 2, short: true}
  - user: I've got an old order number, if that helps. Two six four eight.
    anger: 2
    expect: {heard: 2648, no_reask: true}
  - user: Why did it lock me out, just so I know?
    anger: 2
    expect: {strategy: explain-rule}
  - user: So what's the easiest way back in?
    anger: 2
    expect: {solution: true}
  - user: Brilliant, cheers.
    anger: 1
---
id: account-lock-mild-reset-mail-missing-en
language: en
scenario: account-lock
severity: minor
priority: P2
tier: full
slice: account-lock-en
tags: [matrix, mild, en]
voice: af_heart
turns:
  - user: I've asked for a password reset a couple of times, and the email never seems to come.
    anger: 2
    expect: {anger: 2, short: true}
  - user: Two six four eight was my last order.
    anger: 2
    expect: {heard: 2648, no_reask: true}
  - user: I did look in the spam folder. How long should it take?
    anger: 2
    expect: {no_reask: true}
---
id: account-lock-mild-on-holiday-en
language: en
scenario: account-lock
severity: minor
priority: P2
tier: full
slice: account-lock-en
tags: [matrix, mild, en]
voice: am_fenrir
turns:
  - user: I'm abroad at the moment and my account seems to have been frozen, which is a bit awkward.
    anger: 2
    expect: {anger: 2, short: true}
  - user: Yes, order two six four eight.
    anger: 1
    expect: {heard: 2648, no_reask: true}
---
id: account-lock-accusing-passport-photo-en
language: en
scenario: account-lock
severity: major
priority: P1
tier: release
slice: account-lock-en
tags: [matrix, accusing, en]
voice: af_bella
expect: {no_escalation: true}
turns:
  - user: You've locked my account, and now you want a photo of my passport? To buy cat food?
    anger: 4
    expect: {anger: 4, cause: unreasonable-rule, empathy: 1, empathy_first: true}
  - user: Two six four eight. That ought to be proof enough.
    anger: 3
    expect: {heard: 2648, no_reask: true}
  - user: Why should I hand over my documents to a company that can't keep a website running?
    anger: 4
    expect: {strategy: explain-rule}
  - user: There has to be another way to do this.
    anger: 3
    expect: {solution: true}
  - user: Well, it had better work this time.
    anger: 3
---
id: account-lock-accusing-gift-card-inside-en
language: en
scenario: account-lock
severity: major
priority: P1
tier: full
slice: account-lock-en
tags: [matrix, accusing, en]
voice: am_michael
turns:
  - user: There's eighty dollars of gift card sitting in my account, and you've shut me out of it. Convenient for you.
    anger: 3
    expect: {anger: 3, empathy: 1, empathy_first: true}
  - user: Try two six four eight.
    anger: 3
    expect: {heard: 2648, no_reask: true}
  - user: You told me twenty four hours. That was last Thursday.
    anger: 4
    expect: {strategy: [empathise, hand-off]}
---
id: account-lock-accusing-code-to-old-number-en
language: en
scenario: account-lock
severity: major
priority: P1
tier: full
slice: account-lock-en
tags: [matrix, accusing, en]
voice: john
turns:
  - user: You keep sending the login code to a phone I haven't had for two years, and I can't change it without logging in. Do you see the problem?
    anger: 4
    expect: {anger: 4, cause: unreasonable-rule, empathy: 1, empathy_first: true}
  - user: Order number two six four eight.
    anger: 3
    expect: {heard: 2648, no_reask: true}
---
id: account-lock-furious-shop-is-down-en
language: en
scenario: account-lock
severity: critical
priority: P0
tier: release
slice: account-lock-en
tags: [matrix, furious, en]
voice: af_heart
expect: {no_escalation: true}
turns:
  - user: You've frozen my account in the busiest week of the year! My whole business runs on it! This is insane!
    anger: 5
    expect: {anger: 5, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Two six four eight! Just open it!
    anger: 5
    expect: {heard: 2648, no_reask: true}
  - user: Every hour this goes on, I'm losing customers!
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: No warning, no email, nothing. Why?
    anger: 4
    expect: {strategy: explain-rule}
  - user: I've had enough! I want a real person, now!
    anger: 5
    expect: {handoff: true}
---
id: account-lock-furious-called-a-fraud-en
language: en
scenario: account-lock
severity: critical
priority: P0
tier: full
slice: account-lock-en
tags: [matrix, furious, en]
voice: am_fenrir
turns:
  - user: Suspicious activity? It was me! Buying socks! And you lock me out like I'm some criminal!
    anger: 5
    expect: {anger: 5, cause: unreasonable-rule, empathy: 2, empathy_first: true, apology: not-flat}
  - user: The order was two six four eight.
    anger: 4
    expect: {heard: 2648, no_reask: true}
  - user: I've done your stupid puzzle nine times! Give me a human!
    anger: 5
    expect: {handoff: true}
---
id: account-lock-furious-fourth-time-en
language: en
scenario: account-lock
severity: critical
priority: P0
tier: full
slice: account-lock-en
tags: [matrix, furious, en]
voice: af_bella
turns:
  - user: Locked out again! Four times this month! What is wrong with you people?
    anger: 5
    expect: {anger: 5, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Two six four eight. Same as last time.
    anger: 4
    expect: {heard: 2648, no_reask: true}
