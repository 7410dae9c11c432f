import ev

context = ev.EVP_MD_CTX_new()
digest, length = bytearray(ev.EVP_MAX_MD_SIZE), [0]
ev.EVP_DigestInit_ex(context, ev.EVP_get_digestbyname("sha256"), None)
ev.EVP_DigestUpdate(context, b"Test Message\n", 13)
ev.EVP_DigestFinal_ex(context, digest, length)
ev.EVP_MD_CTX_free(context)
print(digest[: length[0]].hex())
