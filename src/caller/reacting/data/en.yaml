# What a reacting caller says in English, by scenario, act and intensity. docs/guides/callers.md describes the format.

things:
  en:
    any: my order
    order-delay: my parcel
    returns: my return
    fee-dispute: that charge
    account-lock: my account
    product-fault: the kettle
    staff-attitude: my complaint

lines:
  en:
    any:
      give-number:
        mild:
          - Sure, it's {number}.
          - Yes, I've got it here. {number}.
          - {habit: rambles, user: "Ah, here we are. It says {number}."}
          - {habit: unsure, user: "There's a number in the email. Is it {number}?"}
          - {habit: clipped, user: "Order {number}."}
        accusing:
          - The order number is {number}.
          - It's {number}, for what it's worth.
          - {habit: rambles, user: "The print's so tiny. It's {number}."}
          - {habit: clipped, user: "Order {number}."}
        furious:
          - Order {number}! Write it down!
          - It's {number}. Now do something!
          - {habit: clipped, user: "Order {number}. Go."}
      withhold-number:
        mild:
          - Oh, I don't have that in front of me. Do you really need it?
          - {habit: rambles, user: "I had it on a bit of paper somewhere. Let me find my glasses."}
          - {habit: unsure, user: "Um, where would I find that?"}
        accusing:
          - Can't you look that up? You've got all my details.
          - {habit: rambles, user: "How should I know? My daughter did all that on the computer."}
          - {habit: unsure, user: "What's that? Nobody told me I'd need one."}
        furious:
          - You took my money, you find it!
          - I don't know! Isn't that your job?
      repeat-number:
        mild:
          - I think I gave you that already. It's {number}.
        accusing:
          - I just told you. {number}.
          - Are you even listening? It's {number}.
          - {habit: clipped, user: "Again, {number}."}
        furious:
          - How many times? {number}!
          - I've already given you that! {number}!
      confirm:
        mild: ["Yes, that's right.", "Yep, that's it.", {habit: clipped, user: Correct.}]
        accusing: ["Yes, that's what I said.", {habit: clipped, user: Correct.}]
        furious: ["Yes! Get on with it!"]
      correct:
        mild: ["No, not quite. It's {number}."]
        accusing: ["No, that's wrong. I said {number}."]
        furious: ["No! Listen to me! {number}!"]
      detail:
        mild: ["There's not much more to tell. I'd just like to know where things stand with {thing}."]
        accusing: ["I've been through all this once by email, and nobody answered."]
        furious: ["I've explained it over and over! Don't you people keep notes?"]
      press:
        mild:
          - Okay, so what can you do about {thing}?
          - Right. And where does that leave me?
          - {habit: unsure, user: "So, do I have to do something now, or do you?"}
          - {habit: clipped, user: "Next step?"}
        accusing:
          - That doesn't help me. What are you actually going to do about {thing}?
          - You keep talking, and I'm still no further on.
          - {habit: rambles, user: "I don't follow any of that. I just want someone to see to {thing}."}
          - {habit: clipped, user: "Not an answer. Options?"}
        furious:
          - This is ridiculous! Just sort {thing} out!
          - I am sick of this! Do something!
          - {habit: clipped, user: "Useless. Fix it."}
      ask-when:
        mild:
          - Any idea how long that'll take?
          - So when will I hear about {thing}?
          - {habit: clipped, user: "How long?"}
        accusing:
          - How much longer am I supposed to wait?
          - When will this be dealt with? I want a day, not a maybe.
          - {habit: clipped, user: "How long? Exactly."}
        furious:
          - When? When is anybody going to deal with {thing}?
          - How much longer? I've had enough!
      demand:
        mild: ["Is there anything you can do to make up for it?"]
        accusing: ["I think you owe me something for all this, don't you?"]
        furious: ["I want compensation, and I want it today!"]
      threaten:
        mild: ["I'd rather not have to make a formal complaint about this."]
        accusing:
          - If this isn't fixed today, I'm putting in a complaint.
          - I'm this close to closing my account, you know.
          - {habit: clipped, user: "Fix it, or I go to the ombudsman."}
        furious:
          - That's it! I'm reporting you, and I'm posting this whole call online!
          - I will never buy from you again, and nor will anyone I know!
      ask-human:
        mild:
          - Could I talk to a real person, please?
          - {habit: unsure, user: "Is this a machine? Is there a real person I could ask?"}
        accusing:
          - This is going nowhere. Put me through to a human.
          - {habit: rambles, user: "I can't get on with these machines. Isn't there a real person there?"}
          - {habit: clipped, user: "Human agent, please."}
        furious:
          - Get me a manager! Now!
          - I am done talking to a robot! Get me a human!
      protest:
        mild: ["Hang on, I don't think that's a fair thing to say."]
        accusing:
          - Excuse me? Is that how you talk to customers?
          - Oh, don't give me that.
          - {habit: rambles, user: "Well! I've never been spoken to like that in my life."}
          - {habit: clipped, user: "Spare me."}
        furious:
          - How dare you! You messed this up, not me!
          - Are you kidding me? Did you really just say that?
      accept:
        mild:
          - All right, yes, let's do that. Thank you.
          - Okay, yes, that works for me.
          - {habit: rambles, user: "Oh, yes please, dear. That's very kind."}
          - {habit: clipped, user: "Yes. Do that."}

    order-delay:
      complain:
        mild:
          - Hi, I ordered something last week and it hasn't arrived yet.
          - Hello, my parcel was due on Monday and there's no sign of it.
          - {habit: rambles, user: "Hello? I sent off for a thing a while back, and the parcel never came."}
          - {habit: unsure, user: "Hi, um, I bought something on your website, and it hasn't arrived. Is that normal?"}
          - {habit: clipped, user: "Parcel's late."}
        accusing:
          - You said three days. It's been ten, and my parcel still isn't here.
          - I paid extra for fast delivery, and I'm still waiting. What's going on?
          - {habit: rambles, user: "I've stayed in every day since, oh, whenever it was, and still no parcel."}
          - {habit: pours-it-out, user: "I ordered on the third, it shipped on the fifth, and my son's birthday came and went with no parcel. He cried."}
          - {habit: clipped, user: "Delivery's a week late. Unacceptable."}
        furious:
          - Two weeks! Two weeks and no parcel! This is a joke!
          - Where the hell is my package? I've had enough of waiting!
          - {habit: clipped, user: "Two weeks. No parcel. Ridiculous."}
      detail:
        mild: ["The tracking's said the same thing since Tuesday."]
        accusing:
          - The tracking hasn't moved in six days, and the courier tells me to ring you.
          - I took a day off work to wait in for {thing}, and nobody came.
        furious: ["It says out for delivery! It's said that since last Friday!"]
      demand:
        mild: ["If it's going to be much longer, could I just have a refund?"]
        accusing: ["Either you send another one today, or you give me my money back.", {habit: clipped, user: "Resend or refund."}]
        furious: ["Forget the parcel! I want my money back, right now!"]

    returns:
      complain:
        mild:
          - Hi, I'd like to return some shoes. They're the wrong size.
          - I sent a jacket back a while ago, and I haven't seen the refund.
          - {habit: rambles, user: "It's about these slippers, or shoes, rather. They pinch, and I'd like to send them back."}
          - {habit: unsure, user: "Hi, the shoes I got don't fit. Am I allowed to send them back?"}
          - {habit: clipped, user: "Return. Wrong size."}
        accusing:
          - You sent the wrong size, and now your website won't let me return it.
          - You've had my return for three weeks. Why have I still not got my refund?
          - {habit: pours-it-out, user: "I ordered a nine for my sister's wedding, you sent a seven, and now my return's been turned down. I'm so upset."}
          - {habit: clipped, user: "Return refused. Still within thirty days."}
        furious:
          - You send me the wrong thing and then refuse the return? That's outrageous!
          - A month, and no refund! This is a scam!
      detail:
        mild: ["I only tried them on indoors. The tags are still on."]
        accusing:
          - It's all in the original box, untouched. I don't see what the problem is.
          - I've filled in your form twice, and both times it just gave me an error.
        furious: ["I never even wore them! It was your mistake!"]
      demand:
        mild: ["I'd just like a refund, if that's possible."]
        accusing: ["I want a full refund, and I'm not paying the postage.", {habit: clipped, user: "Prepaid label and a refund."}]
        furious: ["Give me my money back! All of it! Today!"]

    fee-dispute:
      complain:
        mild:
          - Hi, I think I might have been charged twice.
          - There's a fee on my bill that I don't recognise.
          - {habit: rambles, user: "I was looking at the thing from the bank, and I seem to have been charged for something or other."}
          - {habit: unsure, user: "Hi, it looks like I got charged two times. Did I press something wrong?"}
          - {habit: clipped, user: "Charged twice."}
        accusing:
          - You've charged me twice for one order, and I had to spot it myself.
          - I cancelled in March. Why am I still being charged?
          - {habit: pours-it-out, user: "You charged me forty-nine dollars on the second, and again on the fourth, and then my rent bounced. I felt sick."}
          - {habit: clipped, user: "Charged twice. Again."}
        furious:
          - You charged me again! That's stealing!
          - How dare you take a fee off my card without asking!
      detail:
        mild: ["It's the same amount, two days apart."]
        accusing:
          - I've got the statement right here. Nobody ever mentioned {thing} when I signed up.
          - My bank says it's definitely come from your end.
        furious: ["I'm overdrawn because of you! I'm paying interest on it!"]
      demand:
        mild: ["Could you put that back on my card, please?"]
        accusing: ["I want {thing} reversed, and my bank's fee covered too.", {habit: clipped, user: "Reverse the charge."}]
        furious: ["Put my money back! Every cent, right now!"]

    account-lock:
      complain:
        mild:
          - Hi, I can't seem to log in to my account.
          - It's telling me that my account's locked, and I'm not sure why.
          - {habit: rambles, user: "The computer won't let me in. It says something about being locked."}
          - {habit: unsure, user: "Hi, I put my password in and it went all red. Have I done something?"}
          - {habit: clipped, user: "Account locked."}
        accusing:
          - You've locked me out of my own account, and I still don't know why.
          - That's the third time this month that you've locked my account.
          - {habit: pours-it-out, user: "I've been locked out since Sunday night, I've tried eleven times, and all my gift cards are in there. I could scream."}
          - {habit: clipped, user: "Locked out again. Cache cleared, no change."}
        furious:
          - Three days locked out, with my money in there! This is unbelievable!
          - Who said you could lock my account? Open it right now!
      detail:
        mild: ["I asked for a new password, but the email never turned up."]
        accusing:
          - Your code goes to a phone I haven't had in years, and I can't change it without logging in.
          - Yes, I've checked my spam folder. There's nothing there.
        furious: ["The password is right! I've typed it twenty times!"]
      demand:
        mild: ["Could you just unlock {thing} from your end?"]
        accusing: ["Unlock {thing} today, or pay out what's in there.", {habit: clipped, user: "Manual unlock, please."}]
        furious: ["Unlock {thing}! Not tomorrow, now!"]

    product-fault:
      complain:
        mild:
          - Hi, the kettle I bought from you has stopped working.
          - I've noticed a bit of a leak on my new kettle.
          - {habit: rambles, user: "It's the, you know, for the tea. The kettle. I think it's broken."}
          - {habit: unsure, user: "Hi, my new kettle won't turn on. Am I doing it wrong?"}
          - {habit: clipped, user: "Kettle's faulty."}
        accusing:
          - I've had this kettle for four days and it's already broken. Seriously?
          - This is the second faulty kettle you've sent me. Does nobody check them?
          - {habit: pours-it-out, user: "I filled it to the line on Saturday, it started to leak, and boiling water went right past my little girl. I'm still shaking."}
          - {habit: clipped, user: "Kettle's faulty again. Under warranty."}
        furious:
          - This kettle is junk! It broke on the first day!
          - Your faulty kettle nearly set my kitchen on fire! It's a disgrace!
      detail:
        mild: ["The light comes on, but the water stays cold."]
        accusing:
          - I've tried three different sockets, so don't tell me it's the socket.
          - I did exactly what the manual says, and {thing} just clicks and dies.
        furious: ["There was smoke coming out of it! Smoke!"]
      demand:
        mild: ["Could you send me a replacement?"]
        accusing: ["I don't want {thing} patched up. I want a new one.", {habit: clipped, user: "Replacement, not repair."}]
        furious: ["Take this rubbish back and give me my money!"]

    staff-attitude:
      complain:
        mild:
          - Hi, the person I spoke to yesterday was a bit rude, to be honest.
          - I wanted to mention the attitude of one of your staff.
          - {habit: rambles, user: "I rang the other day, or it may have been last week, and the young man was ever so rude."}
          - {habit: unsure, user: "Hi, I don't know who to tell, but someone there was rude to me."}
          - {habit: clipped, user: "Reporting a rude agent."}
        accusing:
          - One of your staff hung up on me in the middle of a sentence. Is that how you train them?
          - I asked a simple question and your agent laughed at me. That's unacceptable.
          - {habit: pours-it-out, user: "I rang at ten past two, held for forty minutes, and your agent sighed, called me difficult and hung up. I was in tears."}
          - {habit: clipped, user: "Your agent hung up on me. Twice."}
        furious:
          - Your staff shouted at me! Shouted! How dare they!
          - I have never met such a rude, useless lot in my life!
      detail:
        mild: ["It was around lunchtime. I didn't catch the name."]
        accusing:
          - He kept talking over me, and he wouldn't give his name.
          - You record these calls, don't you? Go and listen to it.
        furious: ["He told me to read the website, and slammed the phone down!"]
      demand:
        mild: ["I'd just like someone to have a word with them."]
        accusing: ["I want a proper apology, in writing.", {habit: clipped, user: "Log it, and send me the reference."}]
        furious: ["I want that man disciplined, and I want an apology today!"]
