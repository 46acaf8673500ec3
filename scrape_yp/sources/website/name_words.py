"""Word lists, in lower case, that tell a person's name from other words with capitals."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# First names that are common in the United States. Another is accepted only if the words around it
# show that it is a person's.
GIVEN_NAMES = _words("""
    aaron abby adam adrian ahmed al alan albert alex alexander alexandra alexis ali alice alicia
    alison allen allison alyssa amanda amber amit amy ana andre andrea andrew andy angela angie
    anita ann anna anne annie anthony antonio april art arthur ashley audrey barb barbara barry
    becky ben benjamin bernard beth betsy betty beverly bill billy blake bob bobby bonnie brad
    bradley brandon brandy brenda brent brett brian brittany brooke bruce bryan caitlin caleb
    cameron carl carla carlos carmen carol carole caroline carolyn carrie casey catherine cathy
    chad charles charlie chelsea cheryl chris christian christina christine christopher christy
    chuck cindy claire claudia clint cody colin colleen connie corey cory courtney craig crystal
    curtis cynthia dale dan dana daniel danielle danny darren darryl dave david dawn dean deb
    debbie deborah debra denise dennis derek diana diane diego dominic don donald donna doug
    douglas drew duane dustin dylan earl ed eddie eduardo edward eileen elaine elena elizabeth
    ellen emily emma eric erica erik erika erin ethan eugene eva evan fernando francis francisco
    frank fred gabriel gail gary gene geoff george gerald gina glen glenn gloria gordon grace
    greg gregory hannah harold harry heather hector heidi helen henry holly howard hugh ian
    irene isaac ivan jack jackie jacob jacqueline jaime jake james jamie jan jane janet janice
    jared jason javier jay jean jeff jeffrey jen jenna jennifer jenny jeremy jerry jess jesse
    jessica jill jim jimmy joan joann joanna joanne jodi joe joel joey john johnny jon jonathan
    jordan jorge jose joseph josh joshua josé joyce juan judith judy julia julie justin kara
    karen karl kate katherine kathleen kathryn kathy katie kayla keith kelly kelsey ken kenneth
    kenny kent kerry kevin kim kimberly kirk kris kristen kristin kristina kurt kyle lance larry
    laura lauren laurie lawrence leah lee leo leonard leslie linda lindsay lindsey lisa liz
    logan lori lou louis lucas lucy luis luke lynn maggie manuel marc marco marcus margaret
    maria marie marilyn mario mark martha martin marty marvin mary matt matthew maureen max
    megan meghan melanie melinda melissa meredith michael michele michelle miguel mike mitch
    mitchell mohammed molly monica morgan nancy natalie nate nathan neil nicholas nick nicole
    nina noah nora norman olivia omar oscar pam pamela pat patricia patrick patty paul paula
    pedro peggy pete peter phil philip phillip priya rachel rafael raj ralph ramon randall randy
    raul ray raymond rebecca renee rhonda ricardo rich richard rick ricky rita rob robert
    roberto robin rod rodney roger ron ronald ronnie rosa rose ross roy ruben russ russell ruth
    ryan sal sally sam samantha samuel sandra sandy sara sarah scott sean sergio seth shane
    shannon sharon shawn sheila shelly sherry shirley sofia sonia sophia spencer stacey stacy
    stan stanley stephanie stephen steve steven stuart sue susan suzanne sylvia tammy tanya tara
    taylor ted teresa terri terry theresa thomas tiffany tim timothy tina todd tom tommy toni
    tony tracy travis trevor troy tyler valerie vanessa veronica vicki victor victoria vince
    vincent walter warren wayne wendy wesley william yolanda zach zachary
""")

# After a name, one of these makes it the name of a firm or a place.
BUSINESS_WORDS = _words("""
    academy accounting agency air airport america apartments associates association auto
    automotive ave avenue bakery bank bar blvd boulevard boutique brands brewery brewing bros
    brothers builders building burnie cafe café capital care catering center chamber
    chiropractic church city cleaning clinic club co college commerce communications companies
    company construction consulting contracting contractors corp corporation council county
    dental dentistry designs development drive electric engineering enterprises equipment events
    farm farms financial firm fitness floral florist flowers foods foundation furniture gallery
    grill group health healthcare heating holdings homes hospital hotel hwy inc industries inn
    institute insurance interiors international investments jewelers kitchen landscaping llc llp
    logistics ltd management manufacturing market marketing media medical memorial mortgage
    motors orthodontics painting parkway partners photography pizza pizzeria plaza plumbing
    productions products properties rd realty remodeling repair restaurant road roofing salon
    school service services shop society software solutions sons spa store street studio studios
    supply systems tech technologies technology theater tire trucking university ventures
    wellness winery works yoga
""")

# Words of job titles, which an owner may also have, as in "Owner & Lead Designer".
JOB_WORDS = _words("""
    accountant administrator advisor agent arborist architect artist assistant associate
    attorney barber bookkeeper brewer brewmaster broker builder carpenter ceo certified cfo
    chair chairman chef chief chiropractor clinical coach cofounder consultant contractor coo
    coordinator counselor cpa creative dentist designer developer director doctor editor
    electrician engineer esthetician estimator executive finance florist foreman founder
    founding general groomer hair head hygienist inspector installer instructor interior
    landscape lawyer lead licensed manager managing master mechanic member office officer
    operating operations operator optometrist owner partner pastry personal pharmacist
    photographer physician planner plumber president principal producer project proprietor
    realtor receptionist sales secretary senior specialist stylist supervisor teacher technician
    therapist trainer treasurer veterinarian vice vp winemaker
""")

# Words of headings, buttons and the starts of sentences. Common surnames are left out.
OTHER_WORDS = _words("""
    a about after all also although american an and appointment are area as ask at award back be
    because been before began behind bio biography blog board book both bought business but by
    call can certified choose click client clients comes commercial contact copyright created
    current currently custom customer customers dear directions during each email emergency
    established estate estimate every excellence experience expert family faq featured find
    first follow for former founded founders free friday from front full generation get give
    greetings happy has have he headshot hello her here hey hi his history home homeowner hours
    how i if image in info information introducing is it its join last late leader leadership
    learn led letter like local locally location locations login mail me meet menu message
    mission monday more my name national new news next no not note now of offices on once one
    online opened operated or order originally our out over owned owners owns people pet phone
    photo picture pictured please policy portal portrait posted practice privacy professional
    profile property proud proudly purchased quality question questions quote read real regards
    rental request reserved residential resources retired review reviews rights saturday says
    schedule see send she since sincerely site small staff started story sunday support team
    tenant testimonial testimonials than thank thanks that the their then there these they this
    thursday to today together tuesday under united us values veteran view vision visit warmly
    was we website wednesday welcome were what when where which while who why with woman women
    word work written year years yes you your yours
""")
