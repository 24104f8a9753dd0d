"""Invented rows under the headers of many kinds of portal. Every file tells of the same incidents."""
# ruff: noqa: E501

import csv
import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pyproj
import pytest

from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.police_files import read_police
from geo.addresses.parser import parse_address

ZONE = ZoneInfo("America/Chicago")
FEET = pyproj.Transformer.from_crs(4326, 2274, always_xy=True)
MERCATOR = pyproj.Transformer.from_crs(4326, 3857, always_xy=True)
OFFENCES = [("Robbery", "120"), ("Burglary", "220"), ("Simple Assault", "13B"), ("Shoplifting", "23C")]
HOURS = [0, 1, 2, 7, 8, 9, 10, 11, 12, 12, 13, 14, 15, 16, 17, 17, 18, 18, 19, 20, 21, 22, 23]


def incident(row, dice):
    at = datetime(2021, 3, 5) + timedelta(days=row // 3, hours=dice.choice(HOURS), minutes=dice.randrange(60))
    at = at if row else datetime(2021, 3, 4, 22, 30)
    lon, lat = -86.78 + dice.uniform(-0.05, 0.05) * bool(row), 36.16 + dice.uniform(-0.05, 0.05) * bool(row)
    utc = at.replace(tzinfo=ZONE).astimezone(UTC)
    name = ["ALDER", "BIRCH", "QUARRY", "GARNET", "MARLOW"][row % 5]
    block = 1200 + row % 7 * 100
    return {
        **dict(zip(("offence", "code"), OFFENCES[row % 4], strict=True)),
        **dict(zip(("x", "y", "mx", "my"), (*FEET.transform(lon, lat), *MERCATOR.transform(lon, lat)), strict=True)),
        **{"at": at, "utc": utc, "ms": int(utc.timestamp() * 1000), "hm": at.hour * 100 + at.minute},
        **{
            "later": at + timedelta(days=2, hours=1),
            "end": at + timedelta(hours=3),
            "soon": at + timedelta(minutes=20),
        },
        "midnight": at.replace(hour=0, minute=0, tzinfo=ZONE).astimezone(UTC),
        "serial": (at - datetime(1899, 12, 30)) / timedelta(1),
        **{"lon": round(lon, 6), "lat": round(lat, 6), "name": name, "block": block, "hundred": block // 100},
        **{"address": f"{block} BLOCK N {name} ST", "house": block + 34, "row": row + 1, "case": 21004000 + row * 37},
        **{"zone": row % 6 + 1, "kind": ["STREET", "RESIDENCE", "PARKING LOT"][row % 3], "age": 18 + row % 40},
    }


# Each layout is "header=template" cells, then in brackets what the file cannot give.
US = "{at:%m/%d/%Y %I:%M:%S %p}"
LAYOUTS = {
    "start and end": f"Report Number={{case}}|Offense ID=7{{case}}|Offense Start DateTime={US}|Offense End DateTime={{end}}|Report DateTime={{later}}|Group A B=A|Crime Against Category=PROPERTY|Offense Parent Group={{offence}}|Offense={{offence}}|Offense Code={{code}}|Precinct=N|Beat=B{{zone}}|100 Block Address={{hundred}}XX BLOCK OF N ALDER ST|Longitude={{lon}}|Latitude={{lat}}",
    "dispatch in UTC": "the_geom=0101000020E6{case}|objectid={row}|dc_dist={zone}|dispatch_date_time={utc:%Y-%m-%d %H:%M:%S}+00|dispatch_date={at:%Y-%m-%d}|dispatch_time={at:%H:%M:%S}|hour={at:%H}|dc_key={case}|location_block={address}|ucr_general=300|text_general_code={offence}|point_x={lon}|point_y={lat}|lat={lat}|lng={lon}",
    "run together": "RowID={row}|CCNumber=21C{case}|CrimeDateTime={at:%Y/%m/%d %H:%M:%S}+00|CrimeCode=4E|Description={offence}|Inside_Outside=I|Weapon=FIREARM|Post=5{zone}|Gender=F|Age={age}|Location={house} N {name} ST|Latitude={lat}|Longitude={lon}|GeoLocation=({lat},{lon})|PremiseType={kind}",
    "lower case": "casenumber={case}|reportdate={later:%Y-%m-%d}|occurdate={at:%Y-%m-%d}|occurtime={hm}|possibledate={end:%Y-%m-%d}|possibletime={end:%H%M}|beat=1{zone}|location={house} N {name} ST|ucrliteral={offence}|lat={lat}|long={lon}",
    "epoch": "OBJECTID={row}|CrimeID={case}|Offense_Description={offence}|Incident_Occurred={ms}|Incident_Address={address}|Latitude={lat}|Longitude={lon}",
    "midnight in UTC": "EVENT_UNIQUE_ID=GO-{case}|REPORT_DATE={later:%Y/%m/%d} 05:00:00+00|OCC_DATE={midnight:%Y/%m/%d %H:%M:%S}+00|REPORT_YEAR=2021|REPORT_HOUR=3|OCC_YEAR={at:%Y}|OCC_MONTH={at:%B}|OCC_DAY={at:%d}|OCC_DOY={at:%j}|OCC_HOUR={at:%H}|LOCATION_TYPE={kind}|UCR_CODE=1430|OFFENCE={offence}|LONG_WGS84={lon}|LAT_WGS84={lat}|x={mx}|y={my} [address minute]",
    "web mercator": "X={mx}|Y={my}|FID={row}|INCI_ID={case}|DATE_REPT={later:%m/%d/%Y}|HOUR_REPT={later:%H%M}|DATE_OCCU={at:%m/%d/%Y}|HOUR_OCCU={at:%H%M}|CHRGDESC={offence}|ADDRESS2={address}|CITY=NASHVILLE|STATE=TN",
    "split street": "Complaint={case}|CodedMonth={at:%Y-%m}|DateOccur={at:%m/%d/%Y %H:%M}|FlagCrime=Y|Count=1|Crime=31111|District={zone}|Description={offence}|ILEADSAddress={house}|ILEADSStreet=N {name} ST|LocationName=|LocationComment=|CADAddress=|CADStreet=|XCoord={x}|YCoord={y}|City=Nashville",
    "five parts": "INCIDENTNO={case}|OFFDATE={at:%d-%b-%y}|OFFTIME={at:%H%M}|OFFDESC={offence}|STNO={house}|PREDIR=N|STNAME={name}|STTYPE=ST|SUFDIR=|APT=4B [point]",
    "home address first": "Case #={case}|Victim Address={row} ELSEWHERE RD|Arrestee DOB=01/15/1980|Date={at:%m/%d/%y}|Time={at:%I:%M %p}|Charge={offence}|Address of Incident={address}|Officer Name=Example [point]",
    "point column": "case_number={case}|incident_datetime={at:%Y-%m-%dT%H:%M:%S}.000|incident_type_primary={offence}|incident_description=The caller said that someone had been at {house} {name} St on day {row} of the month.|address_1={address}|created_at={later:%Y-%m-%dT%H:%M:%S}|location=POINT ({lon} {lat})|hour_of_day={at:%H}|day_of_week={at:%A}|parent_incident_type={offence}",
    "point in the address": "CASENO={case}|OFFENSE={offence}|EVENTDT={at:%m/%d/%Y} 12:00:00 AM|EVENTTM={at:%H:%M}|CVLEGEND={offence}|CVDOW=3|InDbDate={later:%m/%d/%Y %I:%M:%S %p}|Block_Location={block} N {name} ST\nMarlow, TN\n({lat}, {lon})",
    "from and to": "Report_No=KC{case}|Reported_Date={later:%m/%d/%Y}|Reported_Time={later:%H:%M}|From_Date={at:%m/%d/%Y}|From_Time={at:%H:%M}|To_Date={end:%m/%d/%Y}|To_Time={end:%H:%M}|Offense=801|IBRS={code}|Description={offence}|Address={address}|Zip Code=37201|Involvement=VIC [point]",
    "codes only": "Incident={case}|RMSOccurrenceDate={at:%Y-%m-%d}|RMSOccurrenceHour={at:%H}|NIBRSClass={code}|Beat=1A{zone}|Premise={kind}|StreetNo={house}|StreetName={name}|StreetType=ST|Suffix=N|ZIPCode=37201|MapLongitude={lon}|MapLatitude={lat} [minute]",
    "calls": "NOPD_Item=A{case}|Type=94|TypeText={offence}|Priority=2B|MapX={x}|MapY={y}|TimeCreate={at:%m/%d/%Y %I:%M:%S %p}|TimeDispatch={soon:%m/%d/%Y %I:%M:%S %p}|TimeArrive={end}|TimeClosed={later}|Disposition=RTF|BLOCK_ADDRESS=0{hundred}XX N Alder St|Location=({lat}, {lon})",
    "clery": "Nature (Classification)={offence}|Case Number={case}|Date/Time Reported={later:%m/%d/%y %H%M}|Date/Time Occurred={at:%m/%d/%y %H%M} - {end:%m/%d/%y %H%M}|General Location={address}|Disposition=Open [point]",
    "worded": "When={at:%A, %B %d, %Y at %I:%M %p}|What={offence}|Where={address} [point id]",
    "numbered dates": "inc_no={case}|ReportedDate={at:%Y%m%d}|ReportedTime={at:%H%M%S}|Crime={offence}|PublicAddress=00{hundred}XX N Alder St|centergbsid=1{case}|centerLong={lon}|centerLat={lat}|lastchanged={later}",
    "spreadsheet days": "Ref={case}|Date={serial}|Category={offence}|Block={block}|Street=N {name} ST|Y={lat}|X={lon}",
    "swapped": "ID={case}|date_single={at:%Y-%m-%d %H:%M}|offense_type={offence}|latitude={lon}|longitude={lat}|census_block=4703701{case} [address]",
    "day first": "Crime Number={case}|Date Committed={at:%d/%m/%Y}|Time Committed={at:%H.%M}|Offence Group={offence}|Street Name={address}|Latitude={lat}|Longitude={lon}",
    "offset": "id={case}|occurred_at={at:%Y-%m-%dT%H:%M:%S}-06:00|updated_at={later:%Y-%m-%dT%H:%M:%S}Z|type={offence}|address={address}|coordinates={lat}, {lon}",
    "year month day": "GO Number={case}|Highest Offense Description={offence}|Year={at:%Y}|Month={at:%b}|Day={at:%d}|Hour={at:%H}|Minute={at:%M}|Location Type={kind}|Address={address}|Clearance Date={later:%m/%d/%Y} [point]",
    "date and time apart": "Incident Number={case}|Highest Offense Description={offence}|Highest Offense Code=601|Family Violence=N|Occurred Date Time={at:%m/%d/%Y %I:%M:%S %p}|Occurred Date={at:%m/%d/%Y}|Occurred Time={hm}|Report Date Time={later}|Location Type={kind}|Address={house} N {name} ST|X-coordinate={x}|Y-coordinate={y}|Latitude={lat}|Longitude={lon}",
    "month and year beside": "Address={address}|CaseNumber=21-{case}|CrimeAgainst=Person|Neighborhood=Marlow Park|OccurDate={at:%m/%d/%Y}|OccurTime={hm}|OffenseCategory={offence}|OffenseType={offence}|OpenDataLat={lat}|OpenDataLon={lon}|OpenDataX={x}|OpenDataY={y}|ReportDate={later:%m/%d/%Y}|ReportMonthYear={later:%m}/1/{later:%Y}",
    "numbered fields": "IncidentNum={case}|ReportedDateTime={at:%Y-%m-%d %H:%M:%S}|ReportedYear=2021|ReportedMonth={at:%m}|Location={house} N {name} ST|WeaponUsed=HANDS|ALD={zone}|NSP=3|POLICE={zone}|TRACT=18{zone}00|RoughX={x}|RoughY={y}|Offense1={offence}|City=Nashville|State=Tennessee",
    "unmarked UTC": "offense_id={case}|date1={utc:%m/%d/%Y %I:%M:%S %p}|hour={at:%H}|offense_desc={offence}|hundred_block={address}|geo_lat={lat}|geo_lon={lon}",
    "suffixed names": "INSTANCEID=AB{case}CD|INCIDENT_NO={case}|DATE_REPORTED={later}|DATE_FROM={at:%m/%d/%Y %I:%M:%S %p}|DATE_TO={end}|CLSD=J--CLOSED|UCR=551|OFFENSE={offence}|LOCATION=47-{kind}|HOUR_FROM={hm}|HOUR_TO={end:%H%M}|ADDRESS_X={hundred}XX N {name} ST|LONGITUDE_X={lon}|LATITUDE_X={lat}|VICTIM_AGE={age}|DATE_OF_CLEARANCE={later}",
    "unnamed degrees": "crime_id={case}|offense_date={at:%Y-%m-%dT%H:%M:%S}|agency_crimetype_id={offence}|city=MARLOW|coord1={lat}|coord2={lon}|masked_address={address}|category=Other",
    "primary and intersecting": "incident_num=E{case}|date_time={at}|day_of_week={zone}|address_number_primary={block}|address_dir_primary=N|address_road_primary={name}|address_sfx_primary=ST|address_dir_intersecting=W|address_road_intersecting=TARN|address_sfx_intersecting=AVE|call_type={offence}|disposition=K|priority=2 [point]",
    "range in one cell": "File Number=2021-{case}|Date of Report={later:%m/%d/%Y %I:%M:%S %p}|Crime Date Time={at:%m/%d/%Y %H:%M} - {end:%H:%M}|Crime={offence}|Reporting Area=10{zone}|Neighborhood=Marlow Park|Location={block} N {name} ST, Marlow, MA [point]",
    "time as the date": "PK={case}1|CCR={case}|HIERARCHY=3|INCIDENTTIME={at:%Y-%m-%dT%H:%M:%S}|INCIDENTLOCATION={block} Block N {name} ST Marlow, PA 15000|CLEAREDFLAG=N|INCIDENTZONE={zone}|INCIDENTHIERARCHYDESC={offence}|INCIDENTTRACT=2{zone}|X={lon}|Y={lat} [id]",
    "terse": "cdatetime={at:%m/%d/%y %H:%M}|address={house} N {name} ST|district={zone}|beat={zone}C|grid=1{age}|crimedescr={offence}|ucr_ncic_code=2404|latitude={lat}|longitude={lon} [id]",
    "on and to": "INC NUMBER={case}|OCCURRED ON={at:%m/%d/%Y  %H:%M}|OCCURRED TO={end:%m/%d/%Y  %H:%M}|UCR CRIME CATEGORY={offence}|100 BLOCK ADDR={hundred}XX N {name} ST|ZIP=85001|PREMISE TYPE={kind} [point]",
    "log from a PDF": "Incident #={case}|Nature={offence}|Reported={later:%m/%d/%y}\n{later:%I:%M%p}|Occurred From={at:%m/%d/%y}\n{at:%I:%M%p}|Occurred To={end:%m/%d/%y}|Location={house} N {name} St (Barton Hall)|Status=Open [point]",
    "town after the address": "Case={case}|Date={at:%Y-%m-%d %H:%M}|Offense={offence}|Address={block} N {name} ST, Nashville, TN 37201|Easting={x}|Northing={y}",
    "each part reported": "case_number=P{case}|crime_category={offence}|crime_description={offence}|reported_block_address={address}|city_of_incident=MARLOW|reported_date={utc:%Y/%m/%d %H:%M:%S}+00|reported_year={at:%Y}|reported_month={at:%m}|reported_day={at:%d}|reported_hour={at:%H}|reported_dayofwk={at:%A}|latitude={lat}|longitude={lon}|updated_date={later}",
    "short names": "MI_PRINX={row}|offense_id={case}|rpt_date={later:%m/%d/%Y}|occur_date={at:%m/%d/%Y}|occur_time={at:%H:%M:%S}|poss_date={end:%m/%d/%Y}|poss_time={end:%H:%M:%S}|apt_office_num={age}|location={house} N {name} ST|MinOfucr=640|MinOfibr_code=2305|MaxOfnum_victims=1|Shift=Eve|Avg Day={at:%a}|loc_type=18|UC2 Literal={offence}|x={lon}|y={lat}",
    "nested": "incident_id={case}|start_date={at:%Y-%m-%dT%H:%M:%S}|date={later:%Y-%m-%dT%H:%M:%S}|crimename1=Crime Against Person|crimename2={offence}|place={kind}|location={address}|address_number={block}|address_street={name}|street_type=ST|geolocation.latitude={lat}|geolocation.longitude={lon}",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_first_row_is_read_unaided(name, tmp_path):
    cells, _, lacks = LAYOUTS[name].partition(" [")
    headers, templates = zip(*(cell.split("=", 1) for cell in cells.split("|")), strict=True)
    dice = random.Random(1)
    incidents = [incident(row, dice) for row in range(150)]
    with (path := tmp_path / "export.csv").open("w", newline="") as file:
        csv.writer(file).writerows([headers, *([text.format(**one) for text in templates] for one in incidents)])

    rows = read_police(path, Layout()).rows.to_pylist()

    minutes = "%F %H" if "minute" in lacks else "%F %H:%M"
    assert [f"{row['date']:{minutes}}" for row in rows] == [f"{one['at']:{minutes}}" for one in incidents]
    first = rows[0]
    assert first["offence"] in ("Robbery", "120")
    if "id" not in lacks:
        assert "21004000" in first["case"]
    if "address" in lacks:
        assert first["address"] == ""
    else:
        address = parse_address(first["address"])
        assert (address.block, address.street.name, address.street.suffix) == (1200, "ALDER", "ST")
        assert "N" in (address.street.before, address.street.after)
    if "point" not in lacks:
        assert (first["longitude"], first["latitude"]) == pytest.approx((-86.78, 36.16), abs=1e-4)
