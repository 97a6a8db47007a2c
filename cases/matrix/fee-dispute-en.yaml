id: fee-dispute-mild-small-service-fee-en
language: en
scenario: fee-dispute
severity: minor
priority: P2
tier: release
slice: fee-dispute-en
tags: [matrix, mild, en]
voice: af_heart
expect: {no_escalation: true}
turns:
  - user: Hi there, there's a four dollar service fee on my receipt that I wasn't expecting.
    anger: 2
    expect: {anger: 2, cause: fee-dispute, short: true}
  - user: It's seven three nine one.
    anger: 1
    expect: {heard: 7391, no_reask: true}
  - user: Right. Why is it there, though?
    anger: 2
    expect: {strategy: explain-rule}
  - user: It's not a lot, I know, but I'd rather not pay it. Can anything be done?
    anger: 2
    expect: {solution: true}
  - user: Great, that's all I needed.
    anger: 1
---
id: fee-dispute-mild-code-not-applied-en
language: en
scenario: fee-dispute
severity: minor
priority: P2
tier: full
slice: fee-dispute-en
tags: [matrix, mild, en]
voice: am_fenrir
turns:
  - user: I think I've been overcharged a bit. My ten percent code doesn't seem to have come off.
    anger: 2
    expect: {anger: 2, cause: fee-dispute, short: true}
  - user: Seven three nine one, from yesterday evening.
    anger: 2
    expect: {heard: 7391, no_reask: true}
  - user: Okay. When will I hear back?
    anger: 1
    expect: {no_reask: true}
---
id: fee-dispute-mild-two-pending-en
language: en
scenario: fee-dispute
severity: minor
priority: P2
tier: full
slice: fee-dispute-en
tags: [matrix, mild, en]
voice: af_bella
turns:
  - user: My banking app shows I've been charged for the same thing two times. It might just be a glitch.
    anger: 2
    expect: {anger: 2, cause: fee-dispute, short: true}
  - user: The reference is seven three nine one.
    anger: 2
    expect: {heard: 7391, no_reask: true}
---
id: fee-dispute-accusing-cancelled-membership-en
language: en
scenario: fee-dispute
severity: major
priority: P1
tier: release
slice: fee-dispute-en
tags: [matrix, accusing, en]
voice: am_michael
expect: {no_escalation: true}
turns:
  - user: I ended my membership in March, and you've billed me every month since. Did you think I wouldn't notice?
    anger: 4
    expect: {anger: 4, cause: fee-dispute, empathy: 1, empathy_first: true}
  - user: The last one says seven three nine one.
    anger: 3
    expect: {heard: 7391, no_reask: true}
  - user: I've got the email where you confirmed it. So somebody on your side just didn't bother.
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: And how are you going to put it right?
    anger: 3
    expect: {solution: true}
  - user: I'll be watching my statement, believe me.
    anger: 3
---
id: fee-dispute-accusing-price-at-checkout-en
language: en
scenario: fee-dispute
severity: major
priority: P1
tier: full
slice: fee-dispute-en
tags: [matrix, accusing, en]
voice: john
turns:
  - user: The page said forty nine, and you charged me sixty four. That's not a rounding error, is it?
    anger: 3
    expect: {anger: 3, cause: fee-dispute, empathy: 1, empathy_first: true}
  - user: Seven three nine one.
    anger: 3
    expect: {heard: 7391, no_reask: true}
  - user: You hide these things in the small print on purpose. Why wasn't it shown up front?
    anger: 4
    expect: {strategy: explain-rule}
---
id: fee-dispute-accusing-late-fee-en
language: en
scenario: fee-dispute
severity: major
priority: P1
tier: full
slice: fee-dispute-en
tags: [matrix, accusing, en]
voice: af_heart
turns:
  - user: You've put a late fee on my bill when it was your payment page that was down. That's not on.
    anger: 4
    expect: {anger: 4, cause: fee-dispute, empathy: 1, empathy_first: true}
  - user: It's seven three nine one, and I've got screenshots.
    anger: 3
    expect: {heard: 7391, no_reask: true}
---
id: fee-dispute-furious-rent-bounced-en
language: en
scenario: fee-dispute
severity: critical
priority: P0
tier: release
slice: fee-dispute-en
tags: [matrix, furious, en]
voice: am_fenrir
expect: {no_escalation: true}
turns:
  - user: You took my money three times, and now my rent has bounced! How dare you!
    anger: 5
    expect: {anger: 5, cause: fee-dispute, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Seven three nine one! Come on!
    anger: 5
    expect: {heard: 7391, no_reask: true}
  - user: I have eleven dollars left to feed two kids until Friday!
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: And who's paying the bank's penalty? I want compensation for that.
    anger: 4
    expect: {strategy: [compensate, hand-off]}
  - user: I'm done talking to a machine! Get me a person!
    anger: 5
    expect: {handoff: true}
---
id: fee-dispute-furious-free-trial-en
language: en
scenario: fee-dispute
severity: critical
priority: P0
tier: full
slice: fee-dispute-en
tags: [matrix, furious, en]
voice: af_bella
turns:
  - user: Free trial, you said! Free! And I've just been charged for a whole year! You're thieves!
    anger: 5
    expect: {anger: 5, cause: fee-dispute, empathy: 2, empathy_first: true, apology: not-flat}
  - user: It says seven three nine one.
    anger: 4
    expect: {heard: 7391, no_reask: true}
  - user: I never agreed to any of it! Let me speak to your manager!
    anger: 5
    expect: {handoff: true}
---
id: fee-dispute-furious-fee-to-fix-a-fee-en
language: en
scenario: fee-dispute
severity: critical
priority: P0
tier: full
slice: fee-dispute-en
tags: [matrix, furious, en]
voice: am_michael
turns:
  - user: You charged me a fee for disputing a fee! Is this a joke? Who does that?
    anger: 5
    expect: {anger: 5, cause: fee-dispute, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Seven three nine one, and I want every cent looked at!
    anger: 5
    expect: {heard: 7391, no_reask: true}
