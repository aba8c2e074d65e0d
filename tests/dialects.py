"""A Mermaid source of each dialect, and flowcharts that stand for a process and a tree."""

import undiagram

SEQUENCE = """\
sequenceDiagram
    title Signing in
    box Aqua Client side
        actor U as User
        participant web-app as Web App
    end
    participant Auth
    participant DB@{ "type": "database" } as Database
    U->>+web-app: login
    web-app->>Auth: check password
    Note over web-app,Auth: over TLS
    loop every minute
        rect rgb(0, 0, 0)
            Auth->>Auth: rotate keys
        end
    end
    Auth-)DB: find user<br/>by name #35;1
    alt password is right
        Auth-->>web-app: token
        opt first visit
            web-app->>U: welcome
        end
    else password is wrong
        Auth--xweb-app: denied
    else locked
        Auth-->>web-app: List<Reason>
    end
    web-app-->>-U: page %% shown
"""
CLASSES = """\
classDiagram
    direction LR
    namespace Zoo.Pets {
        class Animal {
            <<abstract>>
            +speak()* void
            +name: str
            -tags: Map~str, List~int~~
        }
        class Dog["Dog"]:::warm
    }
    class Pen~T~
    Dog : +fetch(ball) bool
    Animal <|-- Dog
    Puppy --|> Dog
    Cat--|>Animal
    Pen "1" *-- "0..*" Animal : holds
    Keeper o--> Pen
    Keeper ..> Food
    Vet -- Keeper
    note for Dog "good"
    classDef warm fill:#f96
"""
ENTITIES = """\
erDiagram
    CUSTOMER ||--o{ ORDER : places
    ORDER ||--|{ LINE-ITEM : contains
    p["Product"]
    p zero or one optionally to many(1) LINE-ITEM : "listed in"
    ORDER {
        int id PK
        int customer_id FK, UK "who pays"
        decimal(10,2) total
    }
    CUSTOMER { string name
        string email }
"""
STATES = """\
stateDiagram-v2
    [*] --> Idle
    state "At work" as Busy {
        [*] --> Loading
        Loading --> Saving : done
        --
        [*] --> Logging
    }
    state pick <<choice>>
    Idle --> pick : start
    pick --> Busy : ready
    pick --> Failed : broken
    Failed : Out of order
    note right of Idle
        the usual state
    end note
    Busy --> [*]
"""
DIALECTS = {"sequence": SEQUENCE, "class": CLASSES, "er": ENTITIES, "state": STATES}
LANES = """\
flowchart LR
    subgraph Sales
        got((Order received)) --> check[Check stock] --> ok{" "}
        reject[Reject order]
    end
    subgraph Manager
        approve[Approve order]
    end
    subgraph Warehouse
        pack[Pack goods]
        ship[Ship goods]
    end
    ok -->|in stock| approve --> pack --> ship
    ok -->|sold out| reject
"""
ORG_CHART = """\
flowchart TD
    CEO --- CTO & CFO
    CTO --- Architect & qa[QA Lead]
    qa --- Tester
    CFO --- Accountant
"""


def read(source, kind=None):
    return undiagram.parse(source.encode(), kind=kind)
