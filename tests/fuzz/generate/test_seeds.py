import pickle

from fuzz.generate.seeds import Use, load_corpus
from oracles.modules.run_lines import RunLine

TEST = """; RUN: opt -passes=gvn -S %s
; RUN: opt -passes=asan -S %s
target triple = "x86_64-linux-gnu"
define i8 @plain(i8 %a) {
  %r = add i8 %a, 1
  ret i8 %r
}
define i8 @atomic(ptr %p) {
  %r = atomicrmw add ptr %p, i8 1 seq_cst
  ret i8 %r
}
define void @empty() {
  ret void
}
"""


def test_a_corpus_gives_seeds_and_modules_and_counts_the_rest(tmp_path, llvm):
    for name, text in (("a.ll", TEST), ("b.ll", TEST), ("c.ll", "this is not IR")):
        (tmp_path / name).write_text(text)
    corpus = load_corpus([tmp_path], llvm)
    (seed,) = corpus.seeds
    assert seed.triple == "x86_64-linux-gnu" and seed.run_lines == (RunLine("opt", ("-passes=gvn",)),)
    assert [(each.text, len(each.run_lines)) for each in corpus.modules] == [(TEST, 2)] * 2
    assert corpus.functions == {Use.SEED: 1, Use.REPEATED: 1, Use.UNSUPPORTED: 2, Use.EMPTY: 2}
    assert list(corpus.invalid) == [tmp_path / "c.ll"]
    assert pickle.loads(pickle.dumps(corpus.modules)) == corpus.modules
