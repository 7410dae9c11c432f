#include <cstdio>
#include <sndfile.hh>

int main() {
  short samples[] = {1, -2, 300, 4}, back[4];
  {
    SndfileHandle out("native.wav", SFM_WRITE, SF_FORMAT_WAV | SF_FORMAT_PCM_16, 2, 48000);
    std::printf("%ld\n", long(out.write(samples, 4)));
  }
  SndfileHandle file("native.wav");
  long count = file.read(back, 4);
  std::printf("%d %d %ld %d\n", file.samplerate(), file.channels(), count, back[2]);
}
