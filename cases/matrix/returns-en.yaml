id: returns-mild-jacket-too-small-en
language: en
scenario: returns
severity: minor
priority: P2
tier: release
slice: returns-en
tags: [matrix, mild, en]
voice: am_fenrir
expect: {no_escalation: true}
turns:
  - user: Hello, I'm trying to return a jacket, but the website won't give me a label. It's a bit of a faff.
    anger: 2
    expect: {anger: 2, short: true}
  - user: Sure, three one five seven.
    anger: 2
    expect: {heard: 3157, no_reask: true}
  - user: It also says I have to pay the postage. Why is that?
    anger: 2
    expect: {strategy: explain-rule}
  - user: I don't have a printer, though. What are my options?
    anger: 2
    expect: {solution: true}
  - user: Lovely, I'll do that then.
    anger: 1
---
id: returns-mild-wrong-colour-en
language: en
scenario: returns
severity: minor
priority: P2
tier: full
slice: returns-en
tags: [matrix, mild, en]
voice: af_bella
turns:
  - user: You sent the green one and I asked for the blue, so I'd need an exchange.
    anger: 2
    expect: {anger: 2, short: true}
  - user: It's on the packing slip. Three one five seven.
    anger: 2
    expect: {heard: 3157, no_reask: true}
  - user: How long does a swap usually take?
    anger: 1
    expect: {no_reask: true}
---
id: returns-mild-no-word-yet-en
language: en
scenario: returns
severity: minor
priority: P2
tier: full
slice: returns-en
tags: [matrix, mild, en]
voice: am_michael
turns:
  - user: I sent a lamp back about ten days ago as a return, and I haven't heard a thing since.
    anger: 2
    expect: {anger: 2, cause: service-delay, short: true}
  - user: That was order three one five seven.
    anger: 2
    expect: {heard: 3157, no_reask: true}
---
id: returns-accusing-one-day-over-en
language: en
scenario: returns
severity: major
priority: P1
tier: release
slice: returns-en
tags: [matrix, accusing, en]
voice: john
expect: {no_escalation: true}
turns:
  - user: You've rejected my return because it was one day over. One day. And your own courier missed the pickup.
    anger: 4
    expect: {anger: 4, cause: unreasonable-rule, empathy: 1, empathy_first: true}
  - user: Three one five seven.
    anger: 3
    expect: {heard: 3157, no_reask: true}
  - user: Explain to me why I'm the one who pays for that.
    anger: 4
    expect: {strategy: explain-rule}
  - user: I've shopped with you for eight years, and this is how you treat me.
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: Just tell me what you can do, because I'm not keeping it.
    anger: 3
    expect: {solution: true}
---
id: returns-accusing-opened-box-en
language: en
scenario: returns
severity: major
priority: P1
tier: full
slice: returns-en
tags: [matrix, accusing, en]
voice: af_heart
turns:
  - user: Apparently I can't return the headphones because I opened the box. How else was I meant to find out they don't fit?
    anger: 3
    expect: {anger: 3, cause: unreasonable-rule, empathy: 1, empathy_first: true}
  - user: The order's three one five seven.
    anger: 3
    expect: {heard: 3157, no_reask: true}
  - user: Who decided that? It wasn't anywhere on the page when I bought them.
    anger: 4
    expect: {strategy: explain-rule}
---
id: returns-accusing-store-credit-en
language: en
scenario: returns
severity: major
priority: P1
tier: full
slice: returns-en
tags: [matrix, accusing, en]
voice: am_fenrir
turns:
  - user: You told me free returns, and now you've given me store credit. I didn't pay you in store credit.
    anger: 4
    expect: {anger: 4, cause: unreasonable-rule, empathy: 1, empathy_first: true}
  - user: Look it up. Three one five seven.
    anger: 3
    expect: {heard: 3157, no_reask: true}
---
id: returns-furious-lost-in-warehouse-en
language: en
scenario: returns
severity: critical
priority: P0
tier: release
slice: returns-en
tags: [matrix, furious, en]
voice: af_bella
expect: {no_escalation: true}
turns:
  - user: I sent it back five weeks ago, and now you say you never got it? I have the receipt! This is theft!
    anger: 5
    expect: {anger: 5, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Three one five seven. Write it down this time.
    anger: 4
    expect: {heard: 3157, no_reask: true}
  - user: So you've got my coat and my two hundred dollars! Unbelievable!
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: Every time I ring it's a different story! I am sick of it!
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: Put me through to someone in charge, or my next call is to my bank!
    anger: 5
    expect: {handoff: true}
---
id: returns-furious-sent-back-to-me-en
language: en
scenario: returns
severity: critical
priority: P0
tier: full
slice: returns-en
tags: [matrix, furious, en]
voice: am_michael
turns:
  - user: You posted my return back to me! With a note saying it's been worn! The tags are still on it!
    anger: 5
    expect: {anger: 5, cause: unreasonable-rule, empathy: 2, empathy_first: true, apology: not-flat}
  - user: It's three one five seven, and I am absolutely livid!
    anger: 5
    expect: {heard: 3157, no_reask: true}
  - user: I want a supervisor to look at these photos. Today.
    anger: 4
    expect: {handoff: true}
---
id: returns-furious-sale-item-en
language: en
scenario: returns
severity: critical
priority: P0
tier: full
slice: returns-en
tags: [matrix, furious, en]
voice: john
turns:
  - user: No returns on sale items? It wasn't on sale when I bought it! What kind of scam is this?
    anger: 5
    expect: {anger: 5, cause: unreasonable-rule, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Order three one five seven. Go on, check the price.
    anger: 4
    expect: {heard: 3157, no_reask: true}
