import array

import sf

out = sf.SndfileHandle("python.wav", sf.SFM_WRITE, sf.SF_FORMAT_WAV | sf.SF_FORMAT_PCM_16, 2, 48000)
print(out.write(array.array("h", [1, -2, 300, 4]), 4))
del out
file, back = sf.SndfileHandle("python.wav"), array.array("h", [0] * 4)
print(file.samplerate(), file.channels(), file.read(back, 4), back[2])
