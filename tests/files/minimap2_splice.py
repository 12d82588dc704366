"""Act as `minimap2 -cx splice --spsc=SCORES GENOME READS`, given those three files.

mappy, from minimap2's author, holds the whole aligner but has no keyword for splice
scores, so this calls the functions of minimap.h in it.
"""

import ctypes
import os
import sys

import mappy

MM_F_CIGAR, MM_F_OUT_CG = 0x004, 0x020

scores, genome, reads = map(os.fsencode, sys.argv[1:])
library = ctypes.CDLL(mappy.__file__)
library.mm_idx_reader_open.restype = ctypes.c_void_p
library.mm_idx_reader_read.restype = ctypes.c_void_p
# Room for mm_idxopt_t, and for mm_mapopt_t, whose first field is its flags.
indexing, mapping = (ctypes.c_int64 * 512)(), (ctypes.c_int64 * 512)()
for preset in None, b"splice":
    library.mm_set_opt(preset, indexing, mapping)
mapping[0] |= MM_F_CIGAR | MM_F_OUT_CG
reader = ctypes.c_void_p(library.mm_idx_reader_open(genome, indexing, None))
index = ctypes.c_void_p(library.mm_idx_reader_read(reader, 1))
library.mm_mapopt_update(mapping, index)
bonus = library.mm_max_spsc_bonus(mapping)
library.mm_idx_spsc_read2(index, scores, bonus, ctypes.c_float(0.7))
sys.exit(library.mm_map_file(index, reads, mapping, 1))
