; Calls a libFuzzer harness on one symbolic input. The words in capitals are filled in before use.

@size_name = private constant [5 x i8] c"size\00"
@data_name = private constant [5 x i8] c"data\00"
@__everypath_fuzz_data = internal global [MAX_LEN x i8] zeroinitializer

define i32 @main(i32 %given_count, ptr %given_arguments) #0 {
start:
  %count = alloca i32
  %arguments = alloca ptr
  store i32 %given_count, ptr %count
  store ptr %given_arguments, ptr %arguments
  %can_initialise = icmp ne ptr @LLVMFuzzerInitialize, null
  br i1 %can_initialise, label %initialise, label %choose

initialise:
  call i32 @LLVMFuzzerInitialize(ptr %count, ptr %arguments)
  br label %choose

; The longest input has a branch of its own, so that every search meets it at once.
choose:
  %end = add i32 MAX_LEN, 1
  %size = call i32 @klee_range(i32 0, i32 %end, ptr @size_name)
  call void @klee_make_symbolic(ptr @__everypath_fuzz_data, WORD MAX_LEN, ptr @data_name)
  %is_longest = icmp eq i32 %size, MAX_LEN
  %below = sub i32 MAX_LEN, 1
  br i1 %is_longest, label %run, label %search

; A path for each size, since a harness runs several times faster on a block whose size is a number.
search:
  %low = phi i32 [ 0, %choose ], [ %middle, %upper ], [ %low, %lower ]
  %high = phi i32 [ %below, %choose ], [ %high, %upper ], [ %before, %lower ]
  %is_found = icmp eq i32 %low, %high
  br i1 %is_found, label %run, label %halve

halve:
  %span = sub i32 %high, %low
  %half = lshr i32 %span, 1
  %middle = sub i32 %high, %half
  %is_upper = icmp uge i32 %size, %middle
  br i1 %is_upper, label %upper, label %lower

upper:
  br label %search

lower:
  %before = sub i32 %middle, 1
  br label %search

; Unlike `malloc`, `memalign` is never made to fail.
run:
  %found = phi i32 [ MAX_LEN, %choose ], [ %low, %search ]
  %wide = zext i32 %found to i128
  %length = trunc i128 %wide to WORD
  %block = call ptr @memalign(WORD 16, WORD %length)
  call void @llvm.memcpy.p0.p0.WORD(ptr %block, ptr @__everypath_fuzz_data, WORD %length, i1 false)
  call i32 @LLVMFuzzerTestOneInput(ptr %block, WORD %length)
  call void @free(ptr %block)
  ret i32 0
}

declare extern_weak i32 @LLVMFuzzerInitialize(ptr, ptr)
declare i32 @LLVMFuzzerTestOneInput(ptr, WORD)
declare i32 @klee_range(i32, i32, ptr)
declare void @klee_make_symbolic(ptr, WORD, ptr)
declare ptr @memalign(WORD, WORD)
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.WORD(ptr, ptr, WORD, i1)

attributes #0 = { "SUPPORT" }
