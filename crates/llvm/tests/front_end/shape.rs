//! What the lowered code looks like.

use everypath_ir::{Op, Undefined};

use crate::evaluate::reports;
use crate::support::{body, lower, op_names};

#[test]
fn a_counting_loop_takes_few_ops_and_slots() {
    let text = "struct cell { int a, b; } cells[9];
        int sum(struct cell *p, int n) { int s = 0; for (int i = 0; i < n; i++) s = s + p[i].b; return s; }
        int main(void) { int s = sum(cells, 9); return s; }";
    let program = lower("a.c", text, &[]);
    assert_eq!(
        op_names(&program, "sum"),
        "Enter Copy Copy Enter BranchIf Enter Offset Load Exact Exact Jump Enter Return"
    );
    assert_eq!(body(&program, "sum").slots, 5);
    assert_eq!(op_names(&program, "main"), "Enter Copy Call Enter Return");
}

#[test]
fn blocks_count_every_instruction_but_debug_calls() {
    let program = lower("a.c", "int f(void); int main(void) { int x = f(); return x; }", &[]);
    let count = |op: &Op| if let Op::Enter { instructions, .. } = op { Some(*instructions) } else { None };
    // Two allocas, a store and the call; then a store, a load and the return.
    assert_eq!(body(&program, "main").code.iter().filter_map(count).collect::<Vec<_>>(), [4, 3]);
}

#[test]
fn overflow_is_a_bug_in_source_and_poison_once_optimised() {
    for (level, expected) in [("-O0", Undefined::Bug), ("-O1", Undefined::Poison)] {
        let program = lower("a.c", "int a, b; int main(void) { return (a + b) >> b; }", &[level]);
        let mode = |op: &Op| match op {
            Op::Exact { undefined, .. } | Op::Binary { undefined, .. } => Some(*undefined),
            _ => None,
        };
        assert_eq!(body(&program, "main").code.iter().filter_map(mode).collect::<Vec<_>>(), [expected; 2]);
    }
}

#[test]
fn cases_of_one_block_share_a_target_even_through_phis() {
    let text = "define i32 @main(i32 %x) {
        entry: switch i32 %x, label %end [ i32 7, label %end  i32 3, label %other  i32 5, label %end ]
        other: br label %end
        end: %r = phi i32 [1, %entry], [1, %entry], [1, %entry], [2, %other]
          ret i32 %r }";
    let program = lower("a.ll", text, &[]);
    let switch = &body(&program, "main").switches[0];
    assert_eq!(switch.cases[1..], [(5, switch.default), (7, switch.default)]);
    assert_ne!(switch.cases[0].1, switch.default);
}

#[test]
fn variables_stay_in_memory_around_setjmp() {
    let text = "#include <setjmp.h>\njmp_buf b; int main(void) { int x = 1; if (setjmp(b)) return x; longjmp(b, 1); }";
    assert_eq!(op_names(&lower("a.c", text, &[]), "main").matches("Allocate").count(), 2);
}

#[test]
fn a_variable_read_in_part_stays_in_memory() {
    let program = lower("a.c", "int main(void) { int x = 0x1234; return *(char *)&x; }", &[]);
    assert_eq!(reports(&program), [0x34]);
}

#[test]
fn the_runtimes_primitives_become_ops() {
    let text = "long __everypath_select_long(int, long, long); int __everypath_is_symbolic_int(int);
        int main(int n, char **v) { return __everypath_select_long(n * 2, 4, 5) + __everypath_is_symbolic_int(n); }";
    let program = lower("a.c", text, &[]);
    let ops = op_names(&program, "main");
    assert!(ops.contains("Select") && ops.contains("IsSymbolic") && !ops.contains("Call"), "{ops}");
    assert_eq!(reports(&program), [4]);
}

#[test]
fn what_has_no_lowering_is_named_where_it_is() {
    let text = r#"int main(int n, char **v) {
        if (n == 2) __asm__("cpuid");
        if (n == 3) return __builtin_readcyclecounter();
        if (n == 4) __asm__("" : "=r"(n));
        return 9; }"#;
    let program = lower("a.c", text, &["--target=x86_64-linux-gnu"]);
    let main = body(&program, "main");
    let cut = |(op, position): (&Op, &everypath_ir::Position)| match op {
        Op::Unsupported { reason } => Some((position.line, main.unsupported[*reason as usize].as_str())),
        _ => None,
    };
    let expected = [
        (2, "inline assembly `cpuid`"),
        (3, "the intrinsic `llvm.readcyclecounter`"),
        (4, "inline assembly with an output"),
    ];
    assert_eq!(main.code.iter().zip(&main.positions).filter_map(cut).collect::<Vec<_>>(), expected);
    assert_eq!(reports(&program), [9]);
}

#[test]
fn types_with_no_lowering_cut_the_path() {
    let text = "define <vscale x 4 x i32> @scalable(<vscale x 4 x i32> %v) { ret <vscale x 4 x i32> %v }
        @table = global ptr @scalable
        @huge = global [100000000 x i64] zeroinitializer
        define i32 @main() {
          %all = load [100000000 x i64], ptr @huge
          %one = extractvalue [100000000 x i64] %all, 5
          %wide = zext i64 %one to i100000
          %f = load ptr, ptr @table
          ret i32 0 }";
    let program = lower("a.ll", text, &[]);
    assert_eq!(body(&program, "main").unsupported.len(), 3);
    assert_eq!(op_names(&program, "scalable"), "Enter Unsupported");
}

#[test]
fn huge_and_deep_constants_are_cheap() {
    let program = lower(
        "a.c",
        "struct { char a[100 << 20]; int b; } s = {.b = 7}; int main(void) { return s.b; }",
        &[],
    );
    assert_eq!(program.globals[0].data, [(100 << 20, vec![7])]);

    let depth = 5000;
    let address = format!("{}@g{}", "getelementptr (i8, ptr ".repeat(depth), ", i64 1)".repeat(depth));
    let text = format!(
        "@g = global [{depth} x i8] zeroinitializer\n@p = global ptr {address}
        define i32 @main() {{ %p = load i32, ptr @p\n ret i32 %p }}"
    );
    assert_eq!(lower("a.ll", &text, &[]).globals[0].pointers[0].2, depth as i64);
}
