"""Who is expected on which day."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from store.records import Attendance, Booking, Person
from store.screenings import Part


class Bookings(Part):
    def book(self, person_id: str, day: date, attendance: Attendance = Attendance.EXPECTED) -> Booking:
        """Put the person at the end of that day's queue, or change how they stand in it."""
        with self._db.atomic():
            booked = [each for each in self._people.records(Booking, person_id) if each.day == day]
            if not booked:
                booked = [Booking(person_id=person_id, day=day, number=self._journal.last_number())]
            if attendance is not Attendance.EXPECTED:
                self._audit.log(f"marked {attendance}", person_id)
            saved = [self._journal.save(replace(each, attendance=attendance)) for each in booked]
        return saved[0]

    def expect(self, people: Iterable[Person], day: date) -> None:
        """Add those who are not yet in that day's queue."""
        with self._db.atomic():
            booked = {booking.person_id for booking in self.on(day)}
            for person in people:
                if person.id not in booked:
                    self.book(person.id, day)

    def on(self, day: date) -> list[Booking]:
        """In the order of the queue."""
        return sorted(
            self._journal.select(Booking, "day = ?", [day.isoformat()]), key=lambda each: each.number
        )

    def day_before(self, day: date) -> date | None:
        """The last day with a queue before this one."""
        ((before,),) = self._db.rows("select max(day) from bookings where day < ?", [day.isoformat()])
        return date.fromisoformat(before) if before else None
