"""Tasks that are small enough to solve by hand, and families of them that grow."""

FERRY = """\
(define (domain ferry)
  (:requirements :strips :typing :action-costs)
  (:types car port)
  (:predicates (at ?c - car ?p - port) (aboard ?c - car) (moored ?p - port) (empty))
  (:functions (total-cost) - number (distance ?a ?b - port) - number)
  (:action sail
    :parameters (?from ?to - port)
    :precondition (moored ?from)
    :effect (and (not (moored ?from)) (moored ?to) (increase (total-cost) (distance ?from ?to))))
  (:action board
    :parameters (?c - car ?p - port)
    :precondition (and (at ?c ?p) (moored ?p) (empty))
    :effect (and (not (at ?c ?p)) (not (empty)) (aboard ?c) (increase (total-cost) 1)))
  (:action land
    :parameters (?c - car ?p - port)
    :precondition (and (aboard ?c) (moored ?p))
    :effect (and (not (aboard ?c)) (empty) (at ?c ?p) (increase (total-cost) 1))))
"""


def crossing(cars, distance=5):
    """Every car must cross, one at a time. That takes 2 × cars − 1 trips, and two more steps for each car."""
    names = [f"car{number}" for number in range(cars)]
    return f"""\
(define (problem crossing) (:domain ferry)
  (:objects {" ".join(names)} - car
            north south - port)
  (:init (moored north) (empty) {" ".join(f"(at {name} north)" for name in names)}
         (= (distance north south) {distance}) (= (distance south north) {distance}))
  (:goal (and {" ".join(f"(at {name} south)" for name in names)}))
  (:metric minimize (total-cost)))
"""


def crossing_cost(cars, distance=5):
    return (2 * cars - 1) * distance + 2 * cars


LAMPS = """\
(define (domain lamps)
  (:predicates (lit ?a) (before ?a ?b))
  (:action light :parameters (?a ?b) :precondition (and (lit ?a) (before ?a ?b)) :effect (lit ?b)))
"""


def row_of_lamps(count):
    """Each lamp is a variable of its own, so a state takes a bit for each."""
    objects = " ".join(f"l{at}" for at in range(count + 1))
    links = " ".join(f"(before l{at} l{at + 1})" for at in range(count))
    sections = f"(:objects {objects}) (:init (lit l0) {links}) (:goal (lit l{count}))"
    return f"(define (problem row) (:domain lamps) {sections})"
