// Several top-level namespaces are submodules, and inline ones are transparent.
#pragma once
#define BEGIN_V2 inline namespace v2 {
namespace audio { BEGIN_V2 struct Clip { int rate = 44; }; } namespace codec { inline int bits() { return 16; } } }
namespace video { using audio::Clip; using Sound = audio::Clip; namespace coding = audio::codec; inline int frames = 24;
inline int seen() { return frames; } }
