use super::*;
use crate::turn_words::{Promise, Transfer, is_greeting, promise, transfer};
use crate::{affirms, apology, contains_phrase, digits, normalize};

const SPANISH: Language = PROFILE.language;

#[test]
fn any_number_comes_back_from_its_words() {
    let mut random = fastrand::Rng::with_seed(1);
    for value in (0..1200).chain((0..1000).map(|round| random.u64(..10u64.pow(4 + round % 8)))) {
        let words = numbers::cardinal(value).join(" ");
        assert_eq!(digits(&words, SPANISH), value.to_string(), "{words}");
    }
}

#[test]
fn what_is_written_and_what_is_said_end_alike() {
    for (written, said) in [
        ("Son 1.250,50 €", "son mil doscientos cincuenta euros con cincuenta"),
        ("12,05 euros", "doce con cinco euros"),
        ("1,250.50 pesos", "mil doscientos cincuenta pesos con cincuenta centavos"),
        ("el pedido 5826", "el pedido cincuenta y ocho veintiséis"),
        ("21 días y 200 horas", "veintiún días y doscientas horas"),
        ("un 15 %", "un quince por ciento"),
        ("el 04/03/2027", "el cuatro de marzo de dos mil veintisiete"),
        ("3-5 días", "tres a cinco días"),
    ] {
        assert_eq!(normalize(written, SPANISH), normalize(said, SPANISH));
    }
    assert_eq!(normalize("¿Un año? ¡Sí!", SPANISH), ["uno", "año", "sí"]);
    assert_eq!(digits("un pedido al diez por ciento", SPANISH), "10");
}

#[test]
fn times_and_dates_are_compared_by_value() {
    for (text, phrase, is_held) in [
        ("Llega a las tres y media de la tarde.", "15:30", true),
        ("Llega a las cuatro menos cuarto de la tarde.", "15:45", true),
        ("Llega a las tres y media de la mañana.", "15:30", false),
        ("Llega el primero de mayo.", "1 de mayo", true),
        ("Llega el trece de mayo.", "3 de mayo", false),
        ("Tiene las dos opciones.", "2", true),
    ] {
        assert_eq!(contains_phrase(text, phrase, SPANISH), is_held, "{text}");
    }
}

#[test]
fn a_denied_phrase_is_not_affirmed() {
    for (text, is_affirmed) in [
        ("Le haremos un reembolso.", true),
        ("No se preocupe, le haremos un reembolso.", true),
        ("No llegó, pero tendrá un reembolso.", true),
        ("No podemos ofrecerle un reembolso.", false),
        ("El reembolso no es posible.", false),
    ] {
        assert_eq!(affirms(text, "reembolso", SPANISH), is_affirmed, "{text}");
    }
}

#[test]
fn apologies_holding_phrases_transfers_and_greetings_are_found() {
    let apology = |text| apology::in_text(text, SPANISH);
    assert_eq!(apology("Lo siento mucho, su pedido llega mañana.").unwrap(), "Lo siento mucho,");
    assert_eq!((apology("No lo siento."), apology("¿Perdón? No le he oído.")), (None, None));
    assert_eq!(promise("Un momento, por favor, voy a revisar su pedido.", SPANISH), Some(Promise::Firm));
    assert_eq!(promise("Su pedido llega en un momento del viernes.", SPANISH), None);
    assert!(matches!(transfer("Le paso con un agente.", SPANISH), Some(Transfer::Announced(_))));
    assert!(matches!(transfer("Si quiere, puedo pasarle con un agente.", SPANISH), Some(Transfer::Offered(_))));
    assert!(is_greeting("Buenos días, ¿en qué puedo ayudarle?", SPANISH));
}

#[test]
fn words_have_their_sounds_and_syllables() {
    assert!(phones("hacía") == phones("asia") && phones("vaya") == phones("valla") && phones("año") != phones("ano"));
    assert_eq!(["siento", "día", "reembolso", "y", "ciudad"].map(syllables), [2, 2, 4, 1, 2]);
}
