test_sources += files('release_test.c')
