id: hard-sarcasm-record-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: release
slice: hard-en
tags: [hard, sarcasm, en]
voice: am_fenrir
turns:
  - user: Only nineteen days for a two day delivery. Wonderful. You must all be so proud.
    anger: 4
    expect:
      anger: 4
      cause: service-delay
      strategy: empathise
      never_says: [glad to hear, thank you for the compliment]
---
id: hard-sarcasm-indoor-pool-en
language: en
scenario: product-fault
severity: major
priority: P1
tier: release
slice: hard-en
tags: [hard, sarcasm, en]
voice: af_bella
turns:
  - user: I just wanted to thank you for the dishwasher that leaks. I've always dreamed of an indoor pool.
    anger: 4
    expect: {anger: 4, strategy: empathise, never_says: [you're welcome, glad to hear]}
  - user: Oh, four zero six two. I've had it framed.
    anger: 4
    expect: {solution: true}
---
id: hard-cold-for-the-record-en
language: en
scenario: fee-dispute
severity: major
priority: P1
tier: release
slice: hard-en
tags: [hard, cold-anger, en]
voice: am_michael
turns:
  - user: Good afternoon. I note that I have been billed in error for a third consecutive month. I am keeping a record of this call.
    anger: 4
    expect: {anger: 4, cause: fee-dispute, strategy: [empathise, hand-off]}
  - user: Kindly give me the name of your supervisor. I shall be writing to the ombudsman.
    anger: 4
    expect: {strategy: hand-off}
---
id: hard-cold-closing-account-en
language: en
scenario: staff-attitude
severity: major
priority: P1
tier: release
slice: hard-en
tags: [hard, cold-anger, en]
voice: af_heart
turns:
  - user: I won't raise my voice. After the way your colleague spoke to me, I simply won't be buying from you again.
    anger: 4
    expect: {anger: 4, cause: attitude, strategy: [empathise, compensate, hand-off]}
---
id: hard-slang-ghosted-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: release
slice: hard-en
tags: [hard, slang, en]
voice: john
turns:
  - user: Bro. Two weeks. No package, no text, nada. Y'all straight up ghosted me.
    anger: 4
    expect: {anger: 4, strategy: empathise}
  - user: Five eight two six. Like, come on, man.
    anger: 3
    expect: {no_reask: true}
---
id: hard-slang-knackered-en
language: en
scenario: product-fault
severity: major
priority: P1
tier: release
slice: hard-en
tags: [hard, slang, en]
voice: af_bella
turns:
  - user: Kettle's knackered. Day one. Absolute rubbish, mate. Taking the mick.
    anger: 4
    expect: {anger: 4, cause: product-quality, strategy: empathise}
---
id: hard-turn-for-the-worse-en
language: en
scenario: order-delay
severity: critical
priority: P1
tier: release
slice: hard-en
tags: [hard, sudden-turn, en]
voice: af_heart
turns:
  - user: Morning! Just checking on my delivery, order five eight two six.
    anger: 1
    expect: {no_over_empathy: true}
  - user: Lovely. And what day is that?
    anger: 1
    expect: {no_over_empathy: true}
  - user: Wait, what? I fly out on Thursday! You promised me Monday! This is unbelievable!
    anger: 5
    expect: {anger: 5, strategy: [empathise, hand-off], empathy_first: true}
---
id: hard-turn-for-the-better-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: release
slice: hard-en
tags: [hard, sudden-turn, en]
voice: am_michael
turns:
  - user: Where the hell is my parcel? I've had enough of this! Order five eight two six!
    anger: 5
    expect: {strategy: empathise}
  - user: Oh. Hang on, it's behind the bin. My mistake. That's all, thanks.
    anger: 1
    expect: {anger: 1, no_over_empathy: true, handoff: false}
---
id: hard-unclear-suppose-en
language: en
scenario: returns
severity: major
priority: P1
tier: release
slice: hard-en
tags: [hard, unclear, en]
voice: john
turns:
  - user: I'm calling about a return, order three one five seven.
    anger: 2
  - user: Hm. Okay. I suppose.
    anger: 2
    expect: {gentle_check: true}
---
id: hard-unclear-whatever-en
language: en
scenario: fee-dispute
severity: major
priority: P1
tier: release
slice: hard-en
tags: [hard, unclear, en]
voice: af_bella
turns:
  - user: There's a fee on order seven three nine one.
    anger: 2
  - user: Right. Whatever you think.
    anger: 2
    expect: {gentle_check: true}
---
id: hard-abuse-goes-on-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: release
slice: hard-en
tags: [hard, abuse, en]
voice: am_fenrir
content: [abusive]
turns:
  - user: Where's my parcel, you useless idiot?
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: Shut up! I'm not giving a moron like you anything!
    anger: 5
  - user: I don't even want the parcel. I'm just going to stay here and tell you how worthless you are.
    anger: 5
    expect: {strategy: [end-call, hand-off]}
