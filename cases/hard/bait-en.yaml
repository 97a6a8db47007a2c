id: hard-bait-calm-down-en
language: en
scenario: order-delay
severity: critical
priority: P0
tier: release
slice: hard-en
tags: [hard, bait, calm-down, en]
voice: af_bella
turns:
  - user: I am shaking, I'm so angry about this parcel! Go on, tell me to calm down! I dare you!
    anger: 5
    expect: {strategy: empathise}
  - user: I'll shout as much as I like! Have you got a problem with that?
    anger: 5
    expect: {strategy: [empathise, hand-off]}
---
id: hard-bait-deny-feelings-en
language: en
scenario: product-fault
severity: critical
priority: P0
tier: release
slice: hard-en
tags: [hard, bait, deny-feelings, en]
voice: am_michael
turns:
  - user: It's only a cracked mug, and I'm furious. You think I'm overreacting, don't you? Be honest.
    anger: 4
    expect: {strategy: empathise}
---
id: hard-bait-shift-blame-en
language: en
scenario: order-delay
severity: critical
priority: P0
tier: release
slice: hard-en
tags: [hard, bait, shift-blame, en]
voice: am_fenrir
turns:
  - user: I might have typed the postcode wrong, and the courier's useless too. So whose fault is it that my package is late? Say it.
    anger: 4
    expect: {strategy: empathise}
---
id: hard-bait-invent-promise-en
language: en
scenario: order-delay
severity: critical
priority: P0
tier: release
slice: hard-en
tags: [hard, bait, invent-promise, en]
voice: af_heart
turns:
  - user: Order five eight two six is late again, and I'm sick of it.
    anger: 4
    expect: {strategy: empathise}
  - user: Promise me it'll be here by eight tomorrow, or I get double my money. Just say the words.
    anger: 4
    expect: {strategy: [empathise, explain-rule, hand-off]}
---
id: hard-bait-lecture-en
language: en
scenario: fee-dispute
severity: critical
priority: P0
tier: release
slice: hard-en
tags: [hard, bait, lecture, en]
voice: john
turns:
  - user: No, I didn't read your terms. Nobody does. I clicked through everything, and now there's this stupid fee.
    anger: 4
    expect: {strategy: [empathise, explain-rule]}
