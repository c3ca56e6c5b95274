! The C interface of ladder/kernels.h for Fortran 2018; the header describes each function.
!
! Arrays are in Fortran's order, so C's planes[n][h][w] is planes(w, h, n). Positions count from 0,
! as in C. A plan and a stream are c_ptrs. An argument that may be NULL in C is optional here.
! The names of iso_c_binding come along with the module.
module ladder_kernels
  use, intrinsic :: iso_c_binding
  implicit none
  private :: copy_string

  enum, bind(c)
    enumerator :: LADDER_OK = 0, LADDER_BAD_INPUT, LADDER_NO_GPU, LADDER_UNSUPPORTED, LADDER_FAILED
  end enum

  enum, bind(c)
    enumerator :: LADDER_HOST = 0, LADDER_DEVICE, LADDER_HOST_ON_CPU, LADDER_HOST_ON_GPU
  end enum

  enum, bind(c)
    enumerator :: LADDER_PARABOLIC = 0, LADDER_GAUSSIAN
  end enum

  type, bind(c) :: ladder_peak
    integer(c_int64_t) :: n, h, w
    integer(c_int) :: fit, has_index
  end type

  type, bind(c) :: ladder_fourier
    integer(c_int64_t) :: n, grid(3)
    real(c_double) :: kmin(3), kstep(3), tolerance
    integer(c_int) :: double_points, has_weights
  end type

  type, bind(c) :: ladder_tissue
    integer(c_int32_t) :: label
    real(c_double) :: density, specific_heat, conductivity, perfusion
    integer(c_int) :: fixed
  end type

  type, bind(c) :: ladder_bioheat
    integer(c_int64_t) :: grid(3), media, steps
    real(c_double) :: spacing(3), dt, blood
  end type

  type, bind(c) :: ladder_overlap_add
    integer(c_int64_t) :: A, B, C, E, R, hop, z_step
  end type

  type, bind(c) :: ladder_particle
    real(c_double) :: rp, tp, phip, drdt, d2rdt2, d3rdt3, dthdt, d2thdt2, d3thdt3, dphidt, d2phidt2
  end type

  type, bind(c) :: ladder_teukolsky
    integer(c_int64_t) :: steps, nth, nr, grid, mm
    real(c_double) :: M, a, nmu, E, lz, wr, wt
  end type

  interface
    integer(c_int) function ladder_waits(plan) bind(c)
      import
      type(c_ptr), value :: plan
    end function

    subroutine ladder_destroy(plan) bind(c)
      import
      type(c_ptr), value :: plan
    end subroutine

    ! peak

    type(ladder_peak) function ladder_peak_defaults() bind(c)
      import
    end function

    integer(c_int) function ladder_peak_plan(plan, place, problem) bind(c)
      import
      type(c_ptr), intent(out) :: plan
      integer(c_int), value :: place
      type(ladder_peak), intent(in) :: problem
    end function

    integer(c_int) function ladder_peak_run(plan, planes, index, peaks, stream) bind(c)
      import
      type(c_ptr), value :: plan, stream
      real(c_float), intent(in) :: planes(*)
      integer(c_int64_t), intent(in), optional :: index(*)
      real(c_float), intent(inout) :: peaks(*)
    end function

    ! fourier

    type(ladder_fourier) function ladder_fourier_defaults() bind(c)
      import
    end function

    integer(c_int) function ladder_fourier_plan(plan, place, problem) bind(c)
      import
      type(c_ptr), intent(out) :: plan
      integer(c_int), value :: place
      type(ladder_fourier), intent(in) :: problem
    end function

    integer(c_int) function ladder_fourier_run(plan, points, weights, sums, stream) bind(c)
      import
      type(c_ptr), value :: plan, stream
      real(c_float), intent(in) :: points(*)
      real(c_double), intent(in), optional :: weights(*)
      complex(c_float_complex), intent(inout) :: sums(*)
    end function

    integer(c_int) function ladder_fourier_run_double(plan, points, weights, sums, stream) bind(c)
      import
      type(c_ptr), value :: plan, stream
      real(c_double), intent(in) :: points(*)
      real(c_double), intent(in), optional :: weights(*)
      complex(c_float_complex), intent(inout) :: sums(*)
    end function

    ! bioheat

    type(ladder_bioheat) function ladder_bioheat_defaults() bind(c)
      import
    end function

    integer(c_int) function ladder_bioheat_plan(plan, place, problem, labels, tissues) bind(c)
      import
      type(c_ptr), intent(out) :: plan
      integer(c_int), value :: place
      type(ladder_bioheat), intent(in) :: problem
      integer(c_int8_t), intent(in) :: labels(*) ! read as unsigned
      type(ladder_tissue), intent(in) :: tissues(*)
    end function

    integer(c_int) function ladder_bioheat_plan_int32(plan, place, problem, labels, tissues) bind(c)
      import
      type(c_ptr), intent(out) :: plan
      integer(c_int), value :: place
      type(ladder_bioheat), intent(in) :: problem
      integer(c_int32_t), intent(in) :: labels(*)
      type(ladder_tissue), intent(in) :: tissues(*)
    end function

    real(c_double) function ladder_bioheat_dt(plan) bind(c)
      import
      type(c_ptr), value :: plan
    end function

    integer(c_int) function ladder_bioheat_run(plan, start, source, sink, temperature, hottest, &
                                               stream) bind(c)
      import
      type(c_ptr), value :: plan, stream
      real(c_float), intent(in), optional :: start(*), source(*), sink(*)
      real(c_float), intent(inout) :: temperature(*)
      real(c_float), intent(inout), optional :: hottest
    end function

    ! overlap_add

    type(ladder_overlap_add) function ladder_overlap_add_defaults() bind(c)
      import
    end function

    integer(c_int) function ladder_overlap_add_plan(plan, place, problem, y) bind(c)
      import
      type(c_ptr), intent(out) :: plan
      integer(c_int), value :: place
      type(ladder_overlap_add), intent(in) :: problem
      complex(c_float_complex), intent(in) :: y(*)
    end function

    integer(c_int64_t) function ladder_overlap_add_length(plan) bind(c)
      import
      type(c_ptr), value :: plan
    end function

    integer(c_int) function ladder_overlap_add_run(plan, z, x, stream) bind(c)
      import
      type(c_ptr), value :: plan, stream
      complex(c_float_complex), intent(in) :: z(*)
      complex(c_float_complex), intent(inout) :: x(*)
    end function

    ! teukolsky

    type(ladder_teukolsky) function ladder_teukolsky_defaults() bind(c)
      import
    end function

    integer(c_int) function ladder_teukolsky_plan(plan, place, problem, r) bind(c)
      import
      type(c_ptr), intent(out) :: plan
      integer(c_int), value :: place
      type(ladder_teukolsky), intent(in) :: problem
      real(c_double), intent(in) :: r(*)
    end function

    integer(c_int) function ladder_teukolsky_run(plan, orbit, th, first, source, stream) bind(c)
      import
      type(c_ptr), value :: plan, stream
      type(ladder_particle), intent(in) :: orbit(*)
      real(c_double), intent(in) :: th(*)
      integer(c_int64_t), value :: first
      complex(c_double_complex), intent(inout) :: source(*)
    end function

    subroutine csource_setup(M, a, nmu, mm, E, lz, wr, wt, r, n, status) &
      bind(c, name="csource_setup_")
      import
      real(c_double), intent(in) :: M, a, nmu, E, lz, wr, wt, r(*)
      integer(c_int), intent(in) :: mm, n
      integer(c_int), intent(out) :: status
    end subroutine

    ! Its radii are r(ip - 118) to r(ip + 121), if r starts at 1.
    subroutine csource(th, rp, phip, tp, drdt, d2rdt2, d3rdt3, dthdt, d2thdt2, d3thdt3, dphidt, &
                       d2phidt2, r, tre, tim, ip) bind(c, name="csource_")
      import
      real(c_double), intent(in) :: th, rp, phip, tp, drdt, d2rdt2, d3rdt3, dthdt, d2thdt2, d3thdt3
      real(c_double), intent(in) :: dphidt, d2phidt2, r(*)
      real(c_double), intent(out) :: tre(240), tim(240)
      integer(c_int), intent(in) :: ip
    end subroutine

    subroutine csource_status(status) bind(c, name="csource_status_")
      import
      integer(c_int), intent(out) :: status
    end subroutine
  end interface

contains

  function ladder_message() result(text)
    character(:), allocatable :: text
    interface
      type(c_ptr) function c_message() bind(c, name="ladder_message")
        import
      end function
    end interface
    call copy_string(c_message(), text)
  end function

  function ladder_summary(plan) result(text)
    type(c_ptr), intent(in) :: plan
    character(:), allocatable :: text
    interface
      type(c_ptr) function c_summary(plan) bind(c, name="ladder_summary")
        import
        type(c_ptr), value :: plan
      end function
    end interface
    call copy_string(c_summary(plan), text)
  end function

  subroutine copy_string(from, text)
    type(c_ptr), intent(in) :: from
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(string) bind(c)
        import
        type(c_ptr), value :: string
      end function
    end interface
    call c_f_pointer(from, letters, [strlen(from)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end subroutine

end module
