#include <openssl/evp.h>

int main(void) {
  EVP_MD_CTX* context = EVP_MD_CTX_new();
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned length;
  EVP_DigestInit_ex(context, EVP_get_digestbyname("sha256"), NULL);
  EVP_DigestUpdate(context, "Test Message\n", 13);
  EVP_DigestFinal_ex(context, digest, &length);
  EVP_MD_CTX_free(context);
  for (unsigned i = 0; i < length; i++) printf("%02x", digest[i]);
  puts("");
}
