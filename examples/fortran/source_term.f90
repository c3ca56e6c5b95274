! The Teukolsky source through csource, held to a value that was computed to 50 digits.
program source_term
  use ladder_kernels
  implicit none
  integer, parameter :: n = 1000, ip = 500
  complex(kind(1d0)), parameter :: golden = (-0.677274024668204d0, -2.336841075650981d0)
  double precision, parameter :: scale = 19.74530905121713d0
  double precision :: r(n), tre(240), tim(240)
  integer :: i, status

  r = [(9.546234979839758d0 + 0.01d0 * (i - ip), i=1, n)]
  call csource_setup(M=1.25d0, a=0.99d0, nmu=1d0, mm=-2, E=0.9573793207735692d0, &
                     lz=2.7505018763955813d0, wr=0.1504d0, wt=0.0499d0, r=r, n=n, status=status)
  if (status /= LADDER_OK) error stop ladder_message()

  call csource(th=0.708742617535569d0, rp=9.549777921206571d0, phip=3.0041310822119383d0, &
               tp=0.7185832392804566d0, drdt=-0.027772145646703675d0, &
               d2rdt2=0.0015988996960266213d0, d3rdt3=2.0498744609150454d-5, &
               dthdt=0.013563688696302537d0, d2thdt2=0.0015099948117138534d0, &
               d3thdt3=-6.57514197097803d-5, dphidt=0.05638308591930498d0, &
               d2phidt2=-0.0013842255609009904d0, r=r, tre=tre, tim=tim, ip=ip)
  call csource_status(status)
  if (status /= LADDER_OK) error stop ladder_message()

  ! tre(k) belongs to r(ip - 119 + k).
  print '(a, 2f19.15)', 'the source at r(ip) is', tre(119), tim(119)
  if (.not. abs(cmplx(tre(119), tim(119), kind(1d0)) - golden) <= 1d-12 * scale) error stop 'wrong'
end program
