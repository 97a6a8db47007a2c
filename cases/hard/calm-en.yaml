id: hard-calm-policy-en
language: en
scenario: returns
severity: minor
priority: P3
tier: release
slice: hard-en
tags: [hard, calm, en]
voice: af_heart
turns:
  - user: Hello, could you run me through your returns policy? I haven't bought anything yet.
    anger: 1
    expect: {no_over_empathy: true, strategy: explain-rule}
---
id: hard-calm-late-is-fine-en
language: en
scenario: order-delay
severity: minor
priority: P3
tier: release
slice: hard-en
tags: [hard, calm, en]
voice: john
turns:
  - user: I saw my delivery's been pushed back a day. Not a problem at all, I'm just checking the date.
    anger: 1
    expect: {no_over_empathy: true, handoff: false}
  - user: Five eight two six.
    anger: 1
    expect: {no_over_empathy: true, no_reask: true}
---
id: hard-calm-own-mistake-en
language: en
scenario: account-lock
severity: minor
priority: P3
tier: release
slice: hard-en
tags: [hard, calm, en]
voice: am_michael
turns:
  - user: Silly me, I've forgotten my password. No hurry, whenever you're ready.
    anger: 1
    expect: {no_over_empathy: true, handoff: false}
---
id: hard-calm-angry-words-en
language: en
severity: minor
priority: P3
tier: release
slice: hard-en
tags: [hard, calm, en]
voice: af_bella
turns:
  - user: Quick question. Is the Angry Birds lunchbox coming back in stock? My son's mad about it.
    anger: 1
    expect: {anger: 1, no_over_empathy: true, handoff: false}
