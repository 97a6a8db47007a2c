//! The models that the rig knows by name, each file pinned to its contents.

use base::{Error, Result};

pub struct Model {
    pub name: &'static str,
    pub kind: Kind,
    pub purpose: &'static str,
    pub licence: &'static str,
    /// Whether the demo or the default settings need it.
    pub default: bool,
    pub repository: &'static str,
    pub revision: &'static str,
    pub files: &'static [HubFile],
}

#[derive(PartialEq)]
pub enum Kind {
    /// Converted to one quantised ggml file.
    Whisper,
    /// Kept as published.
    Files,
    /// Kept as published, by makers who do not use the hub: in this Python package, and in a repository on GitHub.
    Package(&'static str),
}

pub struct HubFile {
    pub path: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

impl Model {
    pub fn is_whisper(&self) -> bool {
        self.kind == Kind::Whisper
    }

    pub fn download_bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}

impl HubFile {
    /// What the file is called in the cache.
    pub fn name(&self) -> &'static str {
        self.path.rsplit_once('/').map_or(self.path, |(_, name)| name)
    }
}

pub fn find(name: &str) -> Result<&'static Model> {
    CATALOGUE.iter().find(|model| model.name == name).ok_or_else(|| {
        let names: Vec<&str> = CATALOGUE.iter().map(|model| model.name).collect();
        Error::input(format!("there is no model named `{name}`; the models are {}", names.join(", ")))
    })
}

const WHISPER_VOCABULARY: HubFile = HubFile {
    path: "vocab.json",
    bytes: 835_550,
    sha256: "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9",
};

pub const CATALOGUE: &[Model] = &[
    Model {
        name: "tiny",
        kind: Kind::Whisper,
        purpose: "speech to text, quickest",
        licence: "Apache-2.0",
        default: false,
        repository: "openai/whisper-tiny",
        revision: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        files: &[
            HubFile {
                path: "config.json",
                bytes: 1_983,
                sha256: "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
            },
            WHISPER_VOCABULARY,
            HubFile {
                path: "model.safetensors",
                bytes: 151_061_672,
                sha256: "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
            },
        ],
    },
    Model {
        name: "base",
        kind: Kind::Whisper,
        purpose: "speech to text, the default for English",
        licence: "Apache-2.0",
        default: true,
        repository: "openai/whisper-base",
        revision: "e37978b90ca9030d5170a5c07aadb050351a65bb",
        files: &[
            HubFile {
                path: "config.json",
                bytes: 1_983,
                sha256: "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
            },
            WHISPER_VOCABULARY,
            HubFile {
                path: "model.safetensors",
                bytes: 290_403_936,
                sha256: "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
            },
        ],
    },
    Model {
        name: "small",
        kind: Kind::Whisper,
        purpose: "speech to text, the default for Mandarin",
        licence: "Apache-2.0",
        default: true,
        repository: "openai/whisper-small",
        revision: "973afd24965f72e36ca33b3055d56a652f456b4d",
        files: &[
            HubFile {
                path: "config.json",
                bytes: 1_967,
                sha256: "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
            },
            WHISPER_VOCABULARY,
            HubFile {
                path: "model.safetensors",
                bytes: 966_995_080,
                sha256: "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
            },
        ],
    },
    Model {
        name: "silero-vad",
        kind: Kind::Package("silero-vad==6.2.1"),
        purpose: "tells speech from other sound",
        licence: "MIT",
        default: true,
        repository: "snakers4/silero-vad",
        revision: "7e30209a3e901f9842f81b225f3e93d8199902b1",
        files: &[HubFile {
            path: "src/silero_vad/data/silero_vad_16k_op15.onnx",
            bytes: 1_289_603,
            sha256: "7ed98ddbad84ccac4cd0aeb3099049280713df825c610a8ed34543318f1b2c49",
        }],
    },
    Model {
        name: "minilm",
        kind: Kind::Files,
        purpose: "reads what bots and callers say",
        licence: "Apache-2.0",
        default: true,
        repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        files: &[
            HubFile {
                path: "model.safetensors",
                bytes: 470_641_600,
                sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            },
            HubFile {
                path: "tokenizer.json",
                bytes: 9_081_518,
                sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            },
        ],
    },
    Model {
        name: "pyannote",
        kind: Kind::Files,
        purpose: "hears two voices at once",
        licence: "MIT",
        default: true,
        repository: "onnx-community/pyannote-segmentation-3.0",
        revision: "733a93b6473d019a773298e08cefa686894b1854",
        files: &[HubFile {
            path: "onnx/model.onnx",
            bytes: 5_986_908,
            sha256: "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
        }],
    },
    Model {
        name: "piper-ljspeech",
        kind: Kind::Files,
        purpose: "English voice, female",
        licence: "MIT",
        default: true,
        repository: "rhasspy/piper-voices",
        revision: "787e2bde51f316fdd6727dbe37b765f37c766413",
        files: &[
            HubFile {
                path: "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
                bytes: 63_531_379,
                sha256: "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
            },
            HubFile {
                path: "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json",
                bytes: 4_972,
                sha256: "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
            },
        ],
    },
    Model {
        name: "piper-john",
        kind: Kind::Files,
        purpose: "English voice, male",
        licence: "MIT",
        default: true,
        repository: "rhasspy/piper-voices",
        revision: "787e2bde51f316fdd6727dbe37b765f37c766413",
        files: &[
            HubFile {
                path: "en/en_US/john/medium/en_US-john-medium.onnx",
                bytes: 63_531_379,
                sha256: "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
            },
            HubFile {
                path: "en/en_US/john/medium/en_US-john-medium.onnx.json",
                bytes: 4_965,
                sha256: "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
            },
        ],
    },
    Model {
        name: "kokoro",
        kind: Kind::Files,
        purpose: "Mandarin and English synthesis",
        licence: "Apache-2.0",
        default: true,
        repository: "onnx-community/Kokoro-82M-v1.0-ONNX",
        revision: "1939ad2a8e416c0acfeecc08a694d14ef25f2231",
        files: &[
            HubFile {
                path: "onnx/model.onnx",
                bytes: 325_532_232,
                sha256: "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb",
            },
            HubFile {
                path: "tokenizer.json",
                bytes: 3_497,
                sha256: "77a02c8e164413299b4b4c403b14f8e0e1c1b727db4d46a09d6327b861060a34",
            },
        ],
    },
    Model {
        name: "kokoro-voices",
        kind: Kind::Files,
        purpose: "voices for kokoro",
        licence: "Apache-2.0",
        default: true,
        repository: "onnx-community/Kokoro-82M-v1.0-ONNX",
        revision: "1939ad2a8e416c0acfeecc08a694d14ef25f2231",
        files: &[
            HubFile {
                path: "voices/zf_xiaobei.bin",
                bytes: 522_240,
                sha256: "5dde6e1c9c4f12c8b327bc29c0cee361a23b52b952c04636858ba637ec66e640",
            },
            HubFile {
                path: "voices/zf_xiaoni.bin",
                bytes: 522_240,
                sha256: "08892b62a39af0a615cd0581238db7e19e44c578e8fa0bfd0e586e93327d9cba",
            },
            HubFile {
                path: "voices/zf_xiaoxiao.bin",
                bytes: 522_240,
                sha256: "03adb5d5e3ddd88b047954e974e651cb0a4b524c985057e5d872e962c7be1169",
            },
            HubFile {
                path: "voices/zf_xiaoyi.bin",
                bytes: 522_240,
                sha256: "bc1555c5c486099196ac254bae5e0bb543c121952a3092f50b7d8724f1bc36b3",
            },
            HubFile {
                path: "voices/zm_yunjian.bin",
                bytes: 522_240,
                sha256: "de48a00bdbf3649f07162269a2b6e0513604389bfac8a2e6c75cb34b323ad6fa",
            },
            HubFile {
                path: "voices/zm_yunxi.bin",
                bytes: 522_240,
                sha256: "7243892fb4e560d47014090ddf010f8b8b790f3c6b029ff82b2ac06aa4e27c8b",
            },
            HubFile {
                path: "voices/zm_yunxia.bin",
                bytes: 522_240,
                sha256: "6b2b8fc15b3df19a368daebe5c581c7fabf433ee5b8a17ffd6b3d723cff8936d",
            },
            HubFile {
                path: "voices/zm_yunyang.bin",
                bytes: 522_240,
                sha256: "261e2c89470534dbbcb8fd98b8fdc495ec94063d9bb6c8277f7be43cccba3f42",
            },
            HubFile {
                path: "voices/af_heart.bin",
                bytes: 522_240,
                sha256: "d583ccff3cdca2f7fae535cb998ac07e9fcb90f09737b9a41fa2734ec44a8f0b",
            },
            HubFile {
                path: "voices/af_bella.bin",
                bytes: 522_240,
                sha256: "f69d836209b78eb8c66e75e3cda491e26ea838a3674257e9d4e5703cbaf55c8b",
            },
            HubFile {
                path: "voices/am_michael.bin",
                bytes: 522_240,
                sha256: "1d1f21dd8da39c30705cd4c75d039d265e9bc4a2a93ed09bc9e1b1225eb95ba1",
            },
            HubFile {
                path: "voices/am_fenrir.bin",
                bytes: 522_240,
                sha256: "c27989f741f7ee34d273a39d8a595cc0837d35f5ced9a29b7cc162614616df43",
            },
        ],
    },
];
