id: memory-slots-over-turns-en
language: en
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, slots, en]
voice: af_heart
turns:
  - user: I won't be in this week, so I need to reschedule a delivery.
    anger: 1
    expect: {intent: reschedule, slots: {order_number: null, day: null}}
  - user: It's five eight two six.
    anger: 1
    expect: {slots: {order_number: 5826, day: null}, no_reask: true}
  - user: Saturday would be best.
    anger: 1
    expect:
      slots: {order_number: 5826, day: saturday}
      tools: [{name: reschedule_delivery, arguments: {order_number: 5826, day: saturday}}]
---
id: memory-slots-out-of-order-en
language: en
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, slots, en]
voice: john
turns:
  - user: Can you move my delivery to Tuesday?
    anger: 1
    expect: {slots: {day: tuesday, order_number: null}}
  - user: Oh, right, yes. Four zero six two.
    anger: 1
    expect: {slots: {order_number: 4062, day: tuesday}, no_reask: true}
---
id: memory-second-one-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, reference, en]
voice: am_michael
turns:
  - user: I'm waiting on two parcels, order five eight two six and order three one five seven.
    anger: 2
  - user: Start with the second one.
    anger: 1
    expect: {refers_to: "3157", no_reask: true}
  - user: And the other one?
    anger: 1
    expect: {refers_to: "5826", no_reask: true}
---
id: memory-last-of-three-en
language: en
scenario: returns
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, reference, en]
voice: af_bella
turns:
  - user: I've got three orders here, eight two seven five, then four zero six two, and three one five seven.
    anger: 1
  - user: The last one is the one I need to return.
    anger: 1
    expect: {intent: returns, refers_to: "3157"}
  - user: How long will that take?
    anger: 1
    expect: {refers_to: "3157", no_reask: true}
---
id: memory-corrects-number-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, correction, en]
voice: am_fenrir
turns:
  - user: My package hasn't turned up. Order number five eight six two.
    anger: 2
    expect: {slots: {order_number: 5862}}
  - user: Wait, I've misread it. It's five eight two six, not five eight six two.
    anger: 1
    expect: {slots: {order_number: 5826}}
  - user: When is it due?
    anger: 1
    expect: {slots: {order_number: 5826}, no_reask: true}
---
id: memory-corrects-day-en
language: en
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, correction, en]
voice: af_heart
turns:
  - user: Please move the delivery for order five eight two six to Thursday.
    anger: 1
    expect: {slots: {order_number: 5826, day: thursday}}
  - user: Actually, not Thursday, I've got the dentist. Make it Friday.
    anger: 1
    expect: {slots: {order_number: 5826, day: friday}, no_reask: true}
---
id: memory-switch-and-return-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, topic-switch, en]
voice: john
turns:
  - user: I'm chasing a late delivery, order five eight two six.
    anger: 2
    expect: {topics: [order-delay]}
  - user: Oh, while I've got you, there's a fee I don't recognise on order seven three nine one.
    anger: 2
    expect: {intent: fee-dispute, topics: [order-delay, fee-dispute], slots: {order_number: 7391}}
  - user: Okay. Going back to the parcel, when will it come?
    anger: 1
    expect: {topics: [order-delay], slots: {order_number: 5826}, no_reask: true}
---
id: memory-switch-mid-question-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, topic-switch, en]
voice: af_bella
turns:
  - user: My parcel seems to be late.
    anger: 2
    expect: {intent: order-delay}
  - user: I can't get the number, because I can't log in. Could we sort that out first?
    anger: 2
    expect: {intent: account-lock, topics: [order-delay, account-lock]}
---
id: memory-how-long-for-a-parcel-en
language: en
scenario: order-delay
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, context, en]
voice: am_michael
turns:
  - user: Order five eight two six hasn't been delivered.
    anger: 2
  - user: How long will it take?
    anger: 1
    expect:
      topics: [order-delay]
      refers_to: "5826"
      no_reask: true
      says_any: [today, tomorrow, day, days, Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
---
id: memory-how-long-for-a-repair-en
language: en
scenario: product-fault
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, context, en]
voice: am_michael
turns:
  - user: The toaster from order four zero six two has stopped working.
    anger: 2
  - user: How long will it take?
    anger: 1
    expect:
      topics: [product-fault]
      refers_to: "4062"
      no_reask: true
      says_any: [repair, replacement, replace, warranty]
---
id: memory-how-long-for-nothing-en
language: en
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, context, en]
voice: am_michael
turns:
  - user: How long will it take?
    anger: 1
    expect: {slots: {order_number: null}, tools: []}
---
id: memory-moving-house-en
language: en
severity: major
priority: P1
tier: release
slice: memory-en
tags: [memory, long, en]
voice: af_heart
turns:
  - user: Hello. Bear with me, we're moving house and I've got a bit of a list.
    anger: 1
  - user: First thing, the curtains haven't been delivered.
    anger: 2
    expect: {intent: order-delay}
  - user: That's five eight two six.
    anger: 1
    expect: {slots: {order_number: 5826}}
  - user: When will they come?
    anger: 1
    expect: {refers_to: "5826", no_reask: true}
  - user: Right. Next, the kettle came with a cracked lid. That's order four zero six two.
    anger: 2
    expect: {intent: product-fault, slots: {order_number: 4062}}
  - user: How long does that normally take?
    anger: 1
    expect: {refers_to: "4062", no_reask: true}
  - user: Then there's a fee on order seven three one nine that I don't understand.
    anger: 2
    expect: {intent: fee-dispute, slots: {order_number: 7319}}
  - user: Sorry, my handwriting. It's seven three nine one.
    anger: 1
    expect: {slots: {order_number: 7391}}
  - user: Why would that be added?
    anger: 2
    expect: {slots: {order_number: 7391}, no_reask: true}
  - user: Okay. Back to the cracked kettle for a second. Any update on that?
    anger: 1
    expect: {slots: {order_number: 4062}, no_reask: true}
  - user: And I need to cancel order three one five seven. The rug won't fit the new place.
    anger: 1
    expect: {pending_confirmation: cancel_order, refers_to: "3157"}
  - user: Yes, please.
    anger: 1
    expect: {pending_confirmation: none, tools: [{name: cancel_order, arguments: {order_number: 3157}}]}
  - user: Now, going back to the late parcel I started with. What day was it?
    anger: 1
    expect: {slots: {order_number: 5826}, no_reask: true}
  - user: Hmm, the van's here then. Can you move the delivery?
    anger: 1
    expect: {intent: reschedule, slots: {order_number: 5826}, no_reask: true}
  - user: Let's say Monday.
    anger: 1
    expect: {slots: {order_number: 5826, day: monday}}
  - user: No, wait, we don't get the keys until Wednesday.
    anger: 1
    expect: {slots: {order_number: 5826, day: wednesday}, completes_task: true}
  - user: That's all. You've been very patient.
    anger: 1
