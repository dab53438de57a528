python = import('python').find_installation()
python_sources = files('documents.c', 'module.c', 'pictures.c')
subdir('brume')
