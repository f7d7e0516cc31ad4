; What clang seldom writes for C, but other producers and optimisers do.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%nested = type { i8, [2 x { i16, i64 }], {} }

@nested = global %nested { i8 1, [2 x { i16, i64 }] [{ i16, i64 } { i16 2, i64 3 }, { i16, i64 } { i16 4, i64 5 }], {} {} }
@numbers = global [4 x i64] [i64 10, i64 20, i64 30, i64 40]
@flags = global <8 x i1> <i1 1, i1 0, i1 0, i1 1, i1 0, i1 0, i1 0, i1 1>

declare void @report(i64)

define void @variadic(i32 %ignored, ...) {
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, i32
  %second = va_arg ptr %list, i64
  %widened = zext i32 %first to i64
  call void @report(i64 %widened)
  call void @report(i64 %second)
  ret void
}

define { i64, i64 } @both() {
  ret { i64, i64 } { i64 6, i64 7 }
}

define i32 @main() {
entry:
  %whole = load %nested, ptr @nested
  %changed = insertvalue %nested %whole, { i16, i64 } { i16 8, i64 9 }, 1, 0
  %chosen = select i1 true, %nested %changed, %nested zeroinitializer
  %frozen = freeze %nested %chosen
  store %nested %frozen, ptr @nested
  %new = load i64, ptr getelementptr (%nested, ptr @nested, i64 0, i32 1, i64 0, i32 1)
  %kept = extractvalue %nested %frozen, 1, 1, 1
  call void @report(i64 %new)
  call void @report(i64 %kept)

  %addresses = getelementptr i64, ptr @numbers, <2 x i32> <i32 3, i32 1>
  %address = extractelement <2 x ptr> %addresses, i32 0
  %number = load i64, ptr %address
  call void @report(i64 %number)

  %flags = load <8 x i1>, ptr @flags
  %reversed = shufflevector <8 x i1> %flags, <8 x i1> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  store <8 x i1> %reversed, ptr @flags
  %byte = load i8, ptr @flags
  %thirds = insertelement <3 x i8> <i8 171, i8 205, i8 239>, i8 %byte, i32 1
  %halves = bitcast <3 x i8> %thirds to <2 x i12>
  %half = extractelement <2 x i12> %halves, i32 1
  %rotated = call i12 @llvm.fshr.i12(i12 %half, i12 291, i12 17)
  %rotated64 = zext i12 %rotated to i64
  call void @report(i64 %rotated64)

  %sum = call double @llvm.vector.reduce.fadd.v2f64(double 1.0, <2 x double> <double 0.5, double 2.0>)
  %zero = call double @llvm.minimum.f64(double 0.0, double -0.0)
  %signed = call double @llvm.copysign.f64(double %sum, double %zero)
  %bits = bitcast double %signed to i64
  call void @report(i64 %bits)

  %clamped = call <4 x i16> @llvm.fptosi.sat.v4i16.v4f32(<4 x float> <float -1.0e6, float 1.0e6, float -2.5, float 0x7FF8000000000000>)
  %clamped64 = bitcast <4 x i16> %clamped to i64
  call void @report(i64 %clamped64)
  %natural = call <2 x i32> @llvm.fptoui.sat.v2i32.v2f32(<2 x float> <float -3.0, float 4294967296.0>)
  %natural64 = bitcast <2 x i32> %natural to i64
  call void @report(i64 %natural64)

  call void (i32, ...) @variadic(i32 0, i32 11, i64 12)
  %pair = call { i64, i64 } @both()
  br label %loop

loop:
  %state = phi { i64, i64 } [ %pair, %entry ], [ %swapped, %loop ]
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = extractvalue { i64, i64 } %state, 0
  %right = extractvalue { i64, i64 } %state, 1
  %partial = insertvalue { i64, i64 } poison, i64 %right, 0
  %swapped = insertvalue { i64, i64 } %partial, i64 %left, 1
  call void @report(i64 %left)
  %next = add i32 %count, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done

done:
  call void @report(i64 %right)
  ret i32 %count
}

declare void @llvm.va_start(ptr)
declare <4 x i16> @llvm.fptosi.sat.v4i16.v4f32(<4 x float>)
declare <2 x i32> @llvm.fptoui.sat.v2i32.v2f32(<2 x float>)
declare i12 @llvm.fshr.i12(i12, i12, i12)
declare double @llvm.vector.reduce.fadd.v2f64(double, <2 x double>)
declare double @llvm.minimum.f64(double, double)
declare double @llvm.copysign.f64(double, double)
