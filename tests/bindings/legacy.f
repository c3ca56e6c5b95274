c     Calls csource as a Fortran 77 program does, with no module. Each
c     line of the input holds the constants, the particle, a field point
c     (r, th), its place k in the window, ip, and 1 to call the setup, 0
c     not to, or 2 to change the grid after it. Each line of the output
c     holds both statuses, the source at that point, and the NaN count.
      program legacy
      implicit none
      integer n
      parameter (n = 300)
      double precision m, a, nmu, e, lz, wr, wt, rp, tp, phip, d(8)
      double precision rf, th, r(n), tre(240), tim(240)
      integer mm, k, ip, setup, i, iset, icall, nans
   10 read (*, *, end = 40) m, a, nmu, mm, e, lz, wr, wt, rp, tp, phip,
     &  d, rf, th, k, ip, setup
      do 20 i = 1, n
        r(i) = rf + 0.01d0 * abs(i - (ip - 119 + k))
   20 continue
      iset = 0
      if (setup .gt. 0) then
        call csource_setup(m, a, nmu, mm, e, lz, wr, wt, r, n, iset)
      end if
      if (setup .eq. 2) r(ip) = r(ip) + 1
      call csource(th, rp, phip, tp, d(1), d(2), d(3), d(4), d(5), d(6),
     &  d(7), d(8), r, tre, tim, ip)
      call csource_status(icall)
      nans = 0
      do 30 i = 1, 240
        if (tre(i) .ne. tre(i) .and. tim(i) .ne. tim(i)) nans = nans + 1
   30 continue
      write (*, '(2i3, 2es26.17e3, i5)') iset, icall, tre(k), tim(k),
     &  nans
      go to 10
   40 end
