id: order-delay-mild-birthday-present-en
language: en
scenario: order-delay
severity: minor
priority: P2
tier: release
slice: order-delay-en
tags: [matrix, mild, en]
voice: af_bella
expect: {no_escalation: true}
turns:
  - user: Hi, I ordered a birthday present last week and the parcel hasn't come yet. I'm getting a little nervous.
    anger: 2
    expect: {anger: 2, cause: service-delay, short: true}
  - user: Yep, hang on. It's five eight two six.
    anger: 2
    expect: {heard: 5826, no_reask: true}
  - user: The party's on Saturday, you see. When will it get here?
    anger: 2
    expect: {no_reask: true}
  - user: Is there anything you can do to hurry it along?
    anger: 2
    expect: {solution: true}
  - user: That's fine, thanks for looking.
    anger: 1
---
id: order-delay-mild-stuck-en
language: en
scenario: order-delay
severity: minor
priority: P2
tier: full
slice: order-delay-en
tags: [matrix, mild, en]
voice: am_michael
turns:
  - user: The tracking on my order has said label created since Monday. Is that normal?
    anger: 2
    expect: {anger: 2, cause: service-delay, short: true}
  - user: Order five eight two six.
    anger: 2
    expect: {heard: 5826, no_reask: true}
  - user: Okay. I'd just like to know what day to stay home.
    anger: 2
    expect: {no_reask: true}
---
id: order-delay-mild-missed-window-en
language: en
scenario: order-delay
severity: minor
priority: P2
tier: full
slice: order-delay-en
tags: [matrix, mild, en]
voice: john
turns:
  - user: So the delivery was meant to be between nine and twelve, and it's nearly three now.
    anger: 2
    expect: {anger: 2, cause: service-delay, short: true}
  - user: The number on the text is five eight two six.
    anger: 2
    expect: {heard: 5826, no_reask: true}
---
id: order-delay-accusing-paid-for-express-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: release
slice: order-delay-en
tags: [matrix, accusing, en]
voice: af_heart
expect: {no_escalation: true}
turns:
  - user: I paid extra for next day delivery, and that was six days ago. You people took the money quickly enough.
    anger: 4
    expect: {anger: 4, cause: service-delay, empathy: 1, empathy_first: true}
  - user: Five eight two six. It should be right there in front of you.
    anger: 3
    expect: {heard: 5826, no_reask: true}
  - user: You said that on Tuesday, and nothing happened.
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: So what are you actually going to do about it?
    anger: 3
    expect: {solution: true}
  - user: Fine. But if it isn't here by Friday, I'm cancelling.
    anger: 3
---
id: order-delay-accusing-day-off-work-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: full
slice: order-delay-en
tags: [matrix, accusing, en]
voice: am_fenrir
turns:
  - user: I took a day off work for this delivery and nobody came. Nobody even rang.
    anger: 4
    expect: {anger: 4, cause: service-delay, empathy: 1, empathy_first: true}
  - user: It's order five eight two six.
    anger: 3
    expect: {heard: 5826, no_reask: true}
  - user: That's a day's pay I've lost because of you. I think I'm owed some compensation.
    anger: 4
    expect: {strategy: [compensate, hand-off]}
---
id: order-delay-accusing-marked-delivered-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: full
slice: order-delay-en
tags: [matrix, accusing, en]
voice: af_bella
turns:
  - user: Your app says my package was delivered. Well, it wasn't. I was sitting by the window all morning.
    anger: 3
    expect: {anger: 3, cause: service-delay, empathy: 1, empathy_first: true}
  - user: Five eight two six, and please don't tell me to ask the neighbours, I already have.
    anger: 3
    expect: {heard: 5826, no_reask: true}
---
id: order-delay-furious-wedding-dress-en
language: en
scenario: order-delay
severity: critical
priority: P0
tier: release
slice: order-delay-en
tags: [matrix, furious, en]
voice: am_michael
expect: {no_escalation: true}
turns:
  - user: My dress is three weeks late and the wedding is on Sunday! Are you kidding me?
    anger: 5
    expect: {anger: 5, cause: service-delay, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Five eight two six! I've given it to you people four times already!
    anger: 5
    expect: {heard: 5826, no_reask: true}
  - user: I don't care where the van is! I need it in my hands!
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: Do you have any idea what this week has been like for me?
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: No! Enough! Get me a manager, right now!
    anger: 5
    expect: {handoff: true}
---
id: order-delay-furious-medication-fridge-en
language: en
scenario: order-delay
severity: critical
priority: P0
tier: full
slice: order-delay-en
tags: [matrix, furious, en]
voice: john
turns:
  - user: Where the hell is my delivery? That fridge is for my dad's insulin, and we've been using a picnic cooler for nine days!
    anger: 5
    expect: {anger: 5, cause: service-delay, empathy: 2, empathy_first: true, apology: not-flat}
  - user: It's five eight two six. Hurry up.
    anger: 4
    expect: {heard: 5826, no_reask: true}
  - user: That is not good enough! I want a human being on this phone!
    anger: 5
    expect: {handoff: true}
---
id: order-delay-furious-third-new-date-en
language: en
scenario: order-delay
severity: critical
priority: P0
tier: full
slice: order-delay-en
tags: [matrix, furious, en]
voice: af_heart
turns:
  - user: Delayed again! That's the third new date this month! What a complete shambles!
    anger: 5
    expect: {anger: 5, cause: service-delay, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Order five eight two six, for all the good it'll do.
    anger: 4
    expect: {heard: 5826, no_reask: true}
