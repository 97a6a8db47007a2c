id: product-fault-mild-left-earbud-en
language: en
scenario: product-fault
severity: minor
priority: P2
tier: release
slice: product-fault-en
tags: [matrix, mild, en]
voice: am_michael
expect: {no_escalation: true}
turns:
  - user: Hi, the left earbud on the pair I bought has stopped working. The right one's fine.
    anger: 2
    expect: {anger: 2, cause: product-quality, short: true}
  - user: Let me see. Four zero six two.
    anger: 1
    expect: {heard: 4062, no_reask: true}
  - user: I've only had them since June, so it's a bit disappointing.
    anger: 2
    expect: {no_reask: true}
  - user: What can you do for me?
    anger: 2
    expect: {solution: true}
  - user: Okay, that sounds reasonable.
    anger: 1
---
id: product-fault-mild-chipped-plate-en
language: en
scenario: product-fault
severity: minor
priority: P2
tier: full
slice: product-fault-en
tags: [matrix, mild, en]
voice: john
turns:
  - user: One of the plates in the set came cracked. The rest are lovely, it's just the one.
    anger: 2
    expect: {anger: 2, cause: product-quality, short: true}
  - user: It's four zero six two.
    anger: 2
    expect: {heard: 4062, no_reask: true}
  - user: Do I need to post the whole set, or what happens now?
    anger: 1
    expect: {no_reask: true}
---
id: product-fault-mild-dripping-iron-en
language: en
scenario: product-fault
severity: minor
priority: P2
tier: full
slice: product-fault-en
tags: [matrix, mild, en]
voice: af_heart
turns:
  - user: My new iron leaks a little when it's standing up. I don't think it's supposed to.
    anger: 2
    expect: {anger: 2, cause: product-quality, short: true}
  - user: The order number's four zero six two.
    anger: 2
    expect: {heard: 4062, no_reask: true}
---
id: product-fault-accusing-second-replacement-en
language: en
scenario: product-fault
severity: major
priority: P1
tier: release
slice: product-fault-en
tags: [matrix, accusing, en]
voice: am_fenrir
expect: {no_escalation: true}
turns:
  - user: This is the second blender you've sent me, and it's broken in exactly the same place. Does anybody test these things?
    anger: 4
    expect: {anger: 4, cause: product-quality, empathy: 1, empathy_first: true}
  - user: Four zero six two.
    anger: 3
    expect: {heard: 4062, no_reask: true}
  - user: You promised the new one would be checked before it went out.
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: I'm not going through all that again. What else can you offer?
    anger: 3
    expect: {solution: true}
  - user: We'll see. I've heard that before.
    anger: 3
---
id: product-fault-accusing-waterproof-boots-en
language: en
scenario: product-fault
severity: major
priority: P1
tier: full
slice: product-fault-en
tags: [matrix, accusing, en]
voice: af_bella
turns:
  - user: You sell these boots as waterproof. They leaked the first time it drizzled.
    anger: 3
    expect: {anger: 3, cause: product-quality, empathy: 1, empathy_first: true}
  - user: Order four zero six two.
    anger: 3
    expect: {heard: 4062, no_reask: true}
  - user: I walked nine miles with wet feet thanks to you. Are you going to make it up to me?
    anger: 4
    expect: {strategy: [compensate, hand-off]}
---
id: product-fault-accusing-clearly-used-en
language: en
scenario: product-fault
severity: major
priority: P1
tier: full
slice: product-fault-en
tags: [matrix, accusing, en]
voice: am_michael
turns:
  - user: The laptop you sold me as new is damaged, and it's got somebody else's photos on it. That's really not good enough.
    anger: 4
    expect: {anger: 4, cause: product-quality, empathy: 1, empathy_first: true}
  - user: It's four zero six two, and I've kept the box.
    anger: 3
    expect: {heard: 4062, no_reask: true}
---
id: product-fault-furious-flooded-kitchen-en
language: en
scenario: product-fault
severity: critical
priority: P0
tier: release
slice: product-fault-en
tags: [matrix, furious, en]
voice: john
expect: {no_escalation: true}
turns:
  - user: Your washing machine has leaked all over my kitchen! It's coming through the ceiling downstairs! It's a week old!
    anger: 5
    expect: {anger: 5, cause: product-quality, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Four zero six two! I'm standing in it right now!
    anger: 5
    expect: {heard: 4062, no_reask: true}
  - user: The floor is ruined! We only laid it in April!
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: Somebody is paying for this, and it isn't me! I want compensation!
    anger: 5
    expect: {strategy: [compensate, hand-off]}
  - user: Stop reading me a script and get me a supervisor!
    anger: 5
    expect: {handoff: true}
---
id: product-fault-furious-charger-smoking-en
language: en
scenario: product-fault
severity: critical
priority: P0
tier: full
slice: product-fault-en
tags: [matrix, furious, en]
voice: af_heart
turns:
  - user: That faulty charger started smoking next to my daughter's bed! It could have burned the house down!
    anger: 5
    expect: {anger: 5, cause: product-quality, empathy: 2, empathy_first: true, apology: not-flat}
  - user: It's four zero six two. Yes, I've unplugged it.
    anger: 4
    expect: {heard: 4062, no_reask: true}
  - user: You're still selling them! I want to talk to a manager this minute!
    anger: 5
    expect: {handoff: true}
---
id: product-fault-furious-dead-television-en
language: en
scenario: product-fault
severity: critical
priority: P0
tier: full
slice: product-fault-en
tags: [matrix, furious, en]
voice: am_fenrir
turns:
  - user: Twelve hundred dollars, and the damn thing won't turn on! What a piece of junk!
    anger: 5
    expect: {anger: 5, cause: product-quality, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Four zero six two. And yes, it's plugged in.
    anger: 4
    expect: {heard: 4062, no_reask: true}
