! Uses every procedure of the module, on known answers.
program with_module
  use ladder_kernels
  implicit none

  call test_peak()
  call test_fourier()
  call test_bioheat()
  call test_overlap_add()
  call test_teukolsky()
  print '(a)', 'passed'

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    print '(4a)', 'not true: ', what, '; last message: ', ladder_message()
    error stop
  end subroutine

  subroutine ok(status)
    integer(c_int), intent(in) :: status
    call expect(status == LADDER_OK, 'the call succeeds')
  end subroutine

  subroutine test_peak()
    type(ladder_peak) :: problem
    type(c_ptr) :: plan
    real(c_float) :: planes(4, 3, 1), peaks(4, 1)
    problem = ladder_peak_defaults()
    call expect(ladder_peak_plan(plan, LADDER_HOST, problem) == LADDER_BAD_INPUT, 'sizes are needed')
    call expect(ladder_message() == "'n' must be at least 0, not '-1'", 'the message')

    problem = ladder_peak(n=1, h=3, w=4, fit=LADDER_PARABOLIC, has_index=0)
    planes = 0
    planes(:, 2, 1) = [1, 5, 5, 1]
    call ok(ladder_peak_plan(plan, LADDER_HOST, problem))
    call ok(ladder_peak_run(plan, planes, peaks=peaks, stream=c_null_ptr))
    call expect(all(abs(peaks(:, 1) - [1.5, 1.0, 5.0, 0.0]) < 1e-6), 'a tie is fitted midway')
    call expect(ladder_summary(plan) == 'CPU: cpu_threads' .and. ladder_waits(plan) == 1, 'summary')
    call ladder_destroy(plan)

    problem%has_index = 1
    problem%fit = LADDER_GAUSSIAN
    planes(:, 2, 1) = exp(-([0, 1, 2, 3] - 1.75)**2)
    call ok(ladder_peak_plan(plan, LADDER_HOST_ON_CPU, problem))
    call ok(ladder_peak_run(plan, planes, [6_c_int64_t], peaks, c_null_ptr))
    call expect(abs(peaks(1, 1) - 1.75) < 1e-5, 'a Gaussian is fitted exactly')
    call ladder_destroy(plan)
  end subroutine

  subroutine test_fourier()
    type(ladder_fourier) :: problem
    type(c_ptr) :: plan
    complex(c_float_complex) :: sums(2, 1, 1)
    problem = ladder_fourier_defaults()
    problem%n = 1
    problem%grid = shape(sums)
    problem%kmin = [5, 0, 0]
    problem%kstep = 1
    call ok(ladder_fourier_plan(plan, LADDER_HOST, problem))
    call ok(ladder_fourier_run(plan, [65536.25, 1.0, 2.0], sums=sums, stream=c_null_ptr))
    call expect(all(abs(sums(:, 1, 1) - [(0, 1), (-1, 0)]) < 1e-3), 'one atom')
    call ladder_destroy(plan)

    problem%double_points = 1
    problem%has_weights = 1
    call ok(ladder_fourier_plan(plan, LADDER_HOST, problem))
    call ok(ladder_fourier_run_double(plan, [0.25d0, 0d0, 0d0], [3d0], sums, c_null_ptr))
    call expect(all(abs(sums(:, 1, 1) - [(0, 3), (-3, 0)]) < 3e-3), 'one weighted atom')
    call ladder_destroy(plan)
  end subroutine

  ! A rod between ends held at 0 and 100.
  subroutine test_bioheat()
    type(ladder_bioheat) :: problem
    type(ladder_tissue) :: tissues(4)
    type(c_ptr) :: plan
    real(c_float) :: temperature(4), hottest
    integer :: pass
    problem = ladder_bioheat_defaults()
    problem%grid = [4, 1, 1]
    problem%media = size(tissues)
    problem%steps = 200
    tissues = [ladder_tissue(1, 1000, 4000, 0.5, 0, 1), ladder_tissue(2, 1000, 4000, 0.5, 0, 0), &
               ladder_tissue(3, 1000, 4000, 0.25, 0, 0), ladder_tissue(4, 1000, 4000, 0.25, 0, 1)]
    do pass = 1, 2
      if (pass == 1) then
        call ok(ladder_bioheat_plan(plan, LADDER_HOST, problem, int([1, 2, 3, 4], c_int8_t), tissues))
      else
        call ok(ladder_bioheat_plan_int32(plan, LADDER_HOST, problem, [1, 2, 3, 4], tissues))
      end if
      call expect(abs(ladder_bioheat_dt(plan) - 0.9d0 * 4.8d0) < 1e-9, 'dt is 0.9 of the limit')
      call ok(ladder_bioheat_run(plan, [0.0, 37.0, 37.0, 100.0], temperature=temperature, &
                                 hottest=hottest, stream=c_null_ptr))
      call expect(all(abs(temperature - [0, 200, 500, 900] / 9.0) < 1e-3), 'the rod settles')
      call expect(abs(hottest - 100) < 1e-4, 'its end is hottest')
      call ladder_destroy(plan)
    end do
  end subroutine

  subroutine test_overlap_add()
    type(ladder_overlap_add) :: problem
    type(c_ptr) :: plan
    complex(c_float_complex) :: x(11)
    problem = ladder_overlap_add_defaults()
    problem = ladder_overlap_add(A=1, B=1, C=1, E=3, R=2, hop=problem%hop, z_step=problem%z_step)
    call ok(ladder_overlap_add_plan(plan, LADDER_HOST, problem, cmplx([1, 2, 3])))
    call expect(ladder_overlap_add_length(plan) == size(x), 'the length')
    call ok(ladder_overlap_add_run(plan, [(1.0, 0.0), (0.0, 1.0)], x, c_null_ptr))
    call expect(all(abs(x - cmplx([1, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0], &
                                  [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3])) < 3e-5), 'a long hop leaves zeros')
    call ladder_destroy(plan)
  end subroutine

  ! legacy.f holds csource to the golden values; here a plan must agree with csource.
  subroutine test_teukolsky()
    type(ladder_teukolsky) :: c
    type(ladder_particle) :: p
    type(c_ptr) :: plan
    real(c_double) :: r(250), tre(240), tim(240)
    complex(c_double_complex) :: source(240)
    integer :: i, status
    c = ladder_teukolsky_defaults()
    c%steps = 1
    c%nth = 1
    c%nr = size(source)
    c%grid = size(r)
    r = [(6 + 0.01d0 * i, i=1, size(r))]
    p = ladder_particle(7, 1.2, 0.3, 0.01, 2d-3, 3d-4, 0.02, 1d-3, 2d-4, 0.05, 1d-4)
    call ok(ladder_teukolsky_plan(plan, LADDER_HOST, c, r))
    call ok(ladder_teukolsky_run(plan, [p], [1.25d0], 4_c_int64_t, source, c_null_ptr))
    call ladder_destroy(plan)

    call csource_setup(c%M, c%a, c%nmu, int(c%mm), c%E, c%lz, c%wr, c%wt, r, size(r), status)
    call ok(status)
    do i = 123, 130, 7
      call csource(1.25d0, p%rp, p%phip, p%tp, p%drdt, p%d2rdt2, p%d3rdt3, p%dthdt, p%d2thdt2, &
                   p%d3thdt3, p%dphidt, p%d2phidt2, r, tre, tim, i)
      call csource_status(status)
      if (i > 123) exit
      call ok(status)
      call expect(maxval(abs(source)) > 0.1, 'the window holds the particle')
      call expect(all(abs(source - cmplx(tre, tim, c_double)) < 1e-12), 'the plan and csource agree')
    end do
    call expect(status == LADDER_BAD_INPUT .and. index(ladder_message(), 'ip is 130') == 1, 'bad ip')
  end subroutine

end program
