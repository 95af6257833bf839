"""What a newcomer's data turn into before any model is chosen. The cases are model-labelled."""

import numpy as np
import pandas as pd
import pytest

import bayesviz as bv
from bayesviz.scenario.entry import Entry
from bayesviz.scenario.fitting import fitting_models
from bayesviz.tables import Columns
from tests.tables.answering import answer, brought
from tests.work.doing import give, start

TYPED = [
    ("heads: 14\ntails: 6", "14 of 20"),
    ("x: 1 2 3 4\ny: 2.1 3.9 6.2 7.8", "4 pairs from 1 2.1"),
    ("Mon 3, Tue 5, Wed 2", "3 values from 3"),
    ("Ann 1.71\nBo 1.65\nCy 1.80", "3 values from 1.71"),
    ("Mon 23\nTue 31\nWed 19\nThu 27\nFri 35", "5 values from 23"),
    ("January: 4\nFebruary: 7\nMarch: 2\nApril: 5", "4 values from 4"),
    ("yes - 14\nno - 6", "14 of 20"),
    ("Ann yes\nBo no\nCy yes\nDi yes", "3 of 4"),
    ("Ann: yes\nBo: no\nCy: yes\nDi: yes", "3 of 4"),
    ("Ann: red\nBo: blue\nCy: red\nDi: green", "tally 2 1 1"),
    ("1. 171\n2. 165\n3. 180\n4. 158", "4 values from 171"),
    ("1) 12.5\n2) 13.1\n3) 11.8", "3 values from 12.5"),
    ("- 171\n- 165\n- 180", "3 values from 171"),
    ("• 171\n• 165\n• 180", "3 values from 171"),
    ("* heads\n* tails\n* heads\n* heads", "3 of 4"),
    ("1. H\n2. T\n3. H\n4. H", "3 of 4"),
    ("1. red\n2. blue\n3. red\n4. green", "tally 2 1 1"),
    ("Trial 1: 9.81\nTrial 2: 9.79\nTrial 3: 9.83", "3 values from 9.81"),
    ("Flip 1: H\nFlip 2: T\nFlip 3: H", "2 of 3"),
    ("x = 1, 2, 3, 4\ny = 2.1, 3.9, 6.2, 7.8", "4 pairs from 1 2.1"),
    ("x <- c(1, 2, 3, 4)\ny <- c(2.1, 3.9, 6.2, 7.8)", "4 pairs from 1 2.1"),
    ("x = [1, 2, 3, 4]\ny = [2.1, 3.9, 6.2, 7.8]", "4 pairs from 1 2.1"),
    ("control: 4.1 5.2 3.9\ntreated: 5.5 6.1 4.9", "6 values from 4.1"),
    ("control <- c(4.1, 5.2, 3.9)\ntreated <- c(5.5, 6.1, 4.9, 5.0)", "7 values from 4.1"),
    ("successes: 3 5 4\ntrials: 10 10 12", "12 of 32"),
    ("value: 0 1 2 3\nfrequency: 10 14 6 2", "32 values from 0"),
    ("(1, 2.1), (2, 3.9), (3, 6.2), (4, 7.8)", "4 pairs from 1 2.1"),
    ("1 -> 2.1\n2 -> 3.9\n3 -> 6.2", "3 values from 2.1"),
    ("Face,Count\n1,8\n2,11\n3,9\n4,12\n5,7\n6,13", "tally 8 11 9 12 7 13"),
    ("Day,Count\n1,8\n2,11\n3,9\n4,12\n5,7\n6,13", "6 values from 8"),
    ("Quadrat,Count\n1,8\n2,11\n3,9\n4,12\n5,7\n6,13", "6 values from 8"),
    ("Tank,Deaths\n1,8\n2,11\n3,9\n4,12\n5,7\n6,13", "6 values from 8"),
    ("Coin: heads 14, tails 6", "14 of 20"),
    ("Coin: 14 heads in 20 flips", "14 of 20"),
    ("My coin\n14 heads and 6 tails", "14 of 20"),
    ("Calls: Mon 3, Tue 5, Wed 2", "3 values from 3"),
    ("Name,Height,Sex\nAnn,171,F\nBo,182,M\nCy,178,M\nDi,160,F", "4 values from 171"),
    ("Name,Age,Passed\nAnn,19,yes\nBo,22,no\nCy,20,yes\nDi,21,yes", "3 of 4"),
    ("Fruit,Votes\nApple,12\nBanana,7\nPear,3", "tally 12 7 3"),
    ("Blood type\tStudents\nO\t45\nA\t40\nB\t11\nAB\t4", "tally 45 40 11 4"),
    ("Species,Weight\ncat,4\ndog,20\nfox,7\npig,90", "4 values from 4"),
    ("\tCured\tNot cured\nDrug\t30\t10\nPlacebo\t18\t22", "48 of 80"),
    ("Heads\tTails\n14\t6", "14 of 20"),
    ("W W L W D L W", "tally 4 2 1"),
    ("✓ ✗ ✓ ✓ ✗", "3 of 5"),
    ("✗ ✓ ✓ ✓ ✗", "3 of 5"),
    ("dead alive alive alive dead", "2 of 5"),
    ("Y\nN\nyes\nNo\ny\nYES", "4 of 6"),
    ("Male\nFemale\nF\nM\nfemale\nMale", "3 of 6"),
    ("Height\tFrequency\n150-159\t3\n160-169\t9\n170-179\t6", "tally 3 9 6"),
    ("0-10: 4\n10-20: 9\n20-30: 6", "tally 4 9 6"),
    ("2019 120\n2020 135\n2021 160\n2022 171", "4 values from 120"),
    ("2019: 3\n2020: 5\n2021: 2\n2022: 4", "4 values from 3"),
    ("one, two, two, three, one", "tally 2 2 1"),
    ("A 4.1\nA 5.2\nB 3.9\nB 6.1", "4 values from 4.1"),
    ("M 180\nF 165\nM 175\nF 160\nF 170", "5 values from 180"),
    ("H x 14\nT x 6", "14 of 20"),
    ("Yes 14 (70%)\nNo 6 (30%)", "14 of 20"),
    ("rock 31, paper 28, scissors 41", "tally 31 28 41"),
    ("Plant A: 12\nPlant B: 15\nPlant C: 11\nPlant D: 14", "4 values from 12"),
    ("Sample 1 = 4.52\nSample 2 = 4.61\nSample 3 = 4.48", "3 values from 4.52"),
    ("Game 1: 2\nGame 2: 0\nGame 3: 3\nGame 4: 1", "4 values from 2"),
    ("X: 10, 20, 30, 40\nY: 3.2, 5.9, 9.1, 12.2", "4 pairs from 10 3.2"),
    ("before: 72 80 68 75\nafter: 70 76 69 71", "8 values from 72"),
    ("Boys: 171 180 175\nGirls: 160 165 158", "6 values from 171"),
    ("made: 7 8 6\nattempts: 10 10 10", "21 of 30"),
    ("Data: 4, 7, 2, 9, 5.", "5 values from 4"),
    ("Heads 27\nTails 23\nTotal 50", "27 of 50"),
    ("germinated 42\nnot germinated 8", "42 of 50"),
    ("defective: 3\nsample size: 100", "3 of 100"),
    ("HHTHT THHTH\nHTTHH", "9 of 15"),
    ("8/10\n7/10\n9/10", "24 of 30"),
    ("Week\tAccidents\n1\t2\n2\t0\n3\t4\n4\t1", "4 values from 2"),
    ("Transport\tNumber\nBus\t12\nCar\t7\nWalk\t15", "tally 12 7 15"),
    ("Party,Seats\nRed,120\nBlue,95\nGreen,12", "tally 120 95 12"),
    ("Player,Free throws made,Free throws attempted\nAnn,7,10\nBo,12,20\nCy,3,8", "22 of 38"),
    (
        "Timestamp\tWhich pets do you have?\n"
        "1/2/2027 9:01\tCat, Dog\n"
        "1/2/2027 9:02\tDog\n"
        "1/2/2027 9:03\tCat\n"
        "1/2/2027 9:04\tDog",
        "tally 1 2 1",
    ),
    ("[True, False, True, True]", "3 of 4"),
    ("9:05 3\n9:10 5\n9:15 2\n9:20 4", "4 values from 3"),
    ("Q1 120\nQ2 135\nQ3 160\nQ4 171", "4 values from 120"),
    ("full time: 30 35 40\npart time: 10 12 20", "6 values from 30"),
    ("low dose: 3.1 4 5\nplacebo: 1 2 3.3", "6 values from 3.1"),
    ("Mark: 3.1 4 5\nAnn: 1 2 3.3", "6 values from 3.1"),
    ("patients: 5.1 6 7\ncontrols: 4.1 5 6", "6 values from 5.1"),
    ("pass: 70 80 75\nfail: 40 35 45", "6 values from 70"),
    ("yes: 7.5 8 7\nno: 5 6 6.5", "6 values from 7.5"),
    ("x: H T H\ny: T T H", "3 of 6"),
    ("x: 14/20\ny: 7/10", "21 of 30"),
    ("Email address,Status\na@x,paid\nb@x,due\nc@x,paid", "2 of 3"),
    ("Username,Age,Status\na,20,paid\nb,22,due\nc,31,paid", "3 values from 20"),
    ("Species,Count\noak,12\nash,9\nelm,4", "tally 12 9 4"),
    ("Site,Count\nNorth,3\nSouth,5\nEast,2", "tally 3 5 2"),
    ("Quadrat,Count\n1,3\n2,5\n3,2\n4,0", "4 values from 3"),
    ("Grade,Height\n1,120\n2,126\n3,131\n4,138\n5,143", "5 values from 120"),
    ("Rating,Price\n1,12\n2,26\n3,31\n4,48\n5,53", "5 values from 12"),
    ("Flip,Result\n1,1\n2,0\n3,1\n4,1", "3 of 4"),
    ("Coin,Heads\n1,4\n2,6\n3,5\n4,7\n5,3", "5 values from 4"),
    ("Die,Roll\n1,4\n2,6\n3,5\n4,2\n5,3", "5 values from 4"),
    ("Colour,Number (n)\nred,12\nblue,9\ngreen,3", "tally 12 9 3"),
    ("Class,Score\nA,71\nB,64\nC,80", "3 values from 71"),
    ("n = 20\nx = 14", "14 of 20"),
    ("Ann = 1,72\nBo = 1,65", "2 values from 1.72"),
    ("Shares\n50\n30\n20", "3 values from 50"),
    ("Yield (%)\n48\n52", "2 values from 48"),
    ("Student\tMarks\nHarpreet\t67\nJonas\t72\nAmara\t58\nLi\t81", "4 values from 67"),
    ("Eye colour\tNumber of students\nBrown\t14\nBlue\t9\nGreen\t3\nHazel\t4", "tally 14 9 3 4"),
    ("Reaction time (ms)\n284\n301\n256\n312\n279\n295", "6 values from 284"),
    ("23, 19, 31, 27, 22, 25, 30, 18", "8 values from 23"),
    ("Goals per match: 2, 0, 1, 3, 1, 4, 2, 0", "8 values from 2"),
    ("Heads, Tails, Tails, Heads, Heads, Heads, Tails", "4 of 7"),
    (
        "Monday 14\nTuesday 9\nWednesday 11\nThursday 16\nFriday 21\nSaturday 30\nSunday 25",
        "7 values from 14",
    ),
    ("Yes 34\nNo 21\nDon't know 5", "tally 34 21 5"),
    ("mean = 72.4, sd = 8.1, n = 30", "summary 30 72.4 8.1"),
    ("Control: 12/50\nTreatment: 21/50", "33 of 100"),
    (b"id,sex,height_cm\n1,F,164\n2,M,181\n3,F,170\n4,M,176\n5,F,158\n", "5 values from 164"),
    (
        b"Date,Steps\n2026-03-01,8421\n2026-03-02,10233\n2026-03-03,6790\n2026-03-04,9104\n",
        "4 values from 8421",
    ),
    (b"City;Temperatur\nBerlin;12,5\nBonn;14,1\nKiel;10,8\n", "3 values from 12.5"),
    ("Pass\nFail\nPass\nPass\nPass\nFail\nPass", "5 of 7"),
    ("A, B, B, C, A, B, D, C, B", "tally 2 4 2 1"),
    ("Waiting times (min): 2.5 0.8 6.1 1.2 3.9 0.4", "6 values from 2.5"),
    ("scores = [78, 85, 62, 90, 71]", "5 values from 78"),
    ("Trial\tTime (s)\n1\t2.01\n2\t1.98\n3\t2.05\n4\t2.02", "4 values from 2.01"),
    ("Batch\tDefective\tInspected\n1\t2\t50\n2\t0\t50\n3\t3\t50\n4\t1\t50", "6 of 200"),
    ("Sleep last night\n7\n6.5\n8\n5\n7.5\nn/a\n6", "6 values from 7"),
    ("Year\tHurricanes\n2018\t8\n2019\t6\n2020\t14\n2021\t7\n2022\t8", "5 values from 8"),
    ("Week 1 - 12\nWeek 2 - 15\nWeek 3 - 9\nWeek 4 - 11", "4 values from 12"),
    ("Blood group\tn\t%\nO\t22\t44\nA\t19\t38\nB\t6\t12\nAB\t3\t6", "tally 22 19 6 3"),
]
# These are asked about, and the answer is the one that was meant.
TALLIES_OR_VALUES = [
    ("Marta 62, Devraj 71, Li 58", "3 values from 62"),
    ("Ann 171\nBo 165\nCy 180\nDi 158", "4 values from 171"),
    ("Ann: 171\nBo: 165\nCy: 180", "3 values from 171"),
    ("Ann - 171\nBo - 165\nCy - 180", "3 values from 171"),
    ("Ann 171\nBo 165", "2 values from 171"),
    ("red 12\ngreen 9\nblue 4", "tally 12 9 4"),
    ("Ann\t171\nBo\t165\nCy\t180\nDi\t158", "4 values from 171"),
    ("Ann,72\nBo,85\nCy,64\nDi,91\nEd,58", "5 values from 72"),
    ("Priya = 23\nTom = 31\nWei = 19\nOla = 27", "4 values from 23"),
    ("Ann Lee - 71\nBo Ray - 64\nDi Fox - 58", "3 values from 71"),
    ("Labour 412\nConservative 305\nGreen 88", "tally 412 305 88"),
    ("Apple - 12\nBanana - 7\nPear - 3", "tally 12 7 3"),
    ("A 12\nB 30\nC 25\nD 8\nF 3", "tally 12 30 25 8 3"),
    ("Country,Life expectancy\nJapan,84\nChad,53\nPeru,76\nItaly,83", "4 values from 84"),
    ("red (12)\ngreen (9)\nblue (4)", "tally 12 9 4"),
    ("Tariq 68\nIngrid 74\nKofi 59\nMei 81\nSven 66", "5 values from 68"),
    ("Jess: 7\nMarco: 6\nSam: 8\nNina: 5", "4 values from 7"),
    ("Pizza 14\nSushi 9\nTacos 11", "tally 14 9 11"),
    ("Brown: 61\nBlue: 55\nOrange: 72\nGreen: 66", "tally 61 55 72 66"),
    ("Survived 18\nDied 7", "18 of 25"),
    ("Died 7\nSurvived 18", "7 of 25"),
    ("colour\nred      12\ngreen     9\nblue      4\nName: count, dtype: int64", "tally 12 9 4"),
    ("Strongly agree 12\nAgree 9\nDisagree 4", "tally 12 9 4"),
    ("Ann Lee 71\nBo Ray 64\nDi 58", "3 values from 71"),
    ("Option A: 12\nOption B: 9\nOption C: 4", "tally 12 9 4"),
    ("Group 1: 12\nGroup 2: 9\nGroup 3: 4", "tally 12 9 4"),
    ("Male 48\nFemale 52", "48 of 100"),
    ("1: 8\n2: 11\n3: 9\n4: 12\n5: 7\n6: 13", "tally 8 11 9 12 7 13"),
    ("1\t10\n2\t10\n3\t9\n4\t10\n5\t11\n6\t10", "tally 10 10 9 10 11 10"),
    ("1 3\n2 5\n3 9\n4 12\n5 7\n6 2", "6 values from 3"),
    (b"Pet,Owners\ncat,3\ndog,5\nfish,2", "tally 3 5 2"),
    ("Oluwaseun 64\nXiadani 71\nBartek 58\nNguyen 77\nFarida 69", "5 values from 64"),
    ("Chocolate: 18\nVanilla: 11\nStrawberry: 7\nMint: 4", "tally 18 11 7 4"),
    ("Team\tGoals\nArsenal\t3\nChelsea\t1\nLeeds\t0\nEverton\t2", "4 values from 3"),
    (b"Bird,Sightings\nRobin,14\nBlackbird,22\nWren,5\nBlue tit,17\n", "tally 14 22 5 17"),
    ("Left-handed 4\nRight-handed 27", "4 of 31"),
    ("1 star: 3\n2 stars: 5\n3 stars: 14\n4 stars: 22\n5 stars: 9", "tally 3 5 14 22 9"),
    ("Roll,Times\n1,8\n2,11\n3,9\n4,12\n5,7\n6,13", "tally 8 11 9 12 7 13"),
    ("Runner,Times\n1,58\n2,61\n3,59\n4,72\n5,57", "5 values from 58"),
    (b"Birth month,Count\n1,8\n2,11\n3,9\n4,12\n", "tally 8 11 9 12"),
    ("Sum\tHow many\n2\t1\n3\t4\n4\t3\n5\t7\n6\t6", "tally 1 4 3 7 6"),
    ("Rating,Reviews\n1,8\n2,3\n3,9\n4,22\n5,40", "tally 8 3 9 22 40"),
    ("Thumbtack: up 37, down 63", "37 of 100"),
    ("Thumbtack\nup 37, down 63", "37 of 100"),
    ("counts = {'red': 12, 'green': 9, 'blue': 3}", "tally 12 9 3"),
    ("Heights: Ann 171, Bo 165, Cy 180", "3 values from 171"),
    ("Heights: about 171, maybe 165", "2 values from 171"),
]
EXPORTS = [
    (
        "Timestamp,Email Address,Score,Do you own a bike?\n"
        "1/2/2027 9:01:02,a@x.org,0 / 0,Yes\n"
        "1/2/2027 9:02:02,b@x.org,0 / 0,No\n"
        "1/2/2027 9:03:02,c@x.org,0 / 0,Yes\n"
        "1/2/2027 9:04:02,d@x.org,0 / 0,Yes",
        "3 of 4",
    ),
    (
        "ID,Start time,Completion time,Email,Name,Last modified time,How many hours did"
        " you sleep?\n"
        "1,3/1/26 9:00:01,3/1/26 9:00:40,anonymous,,,7\n"
        "2,3/1/26 9:01:01,3/1/26 9:01:30,anonymous,,,6.5\n"
        "3,3/1/26 9:02:01,3/1/26 9:02:20,anonymous,,,8\n"
        "4,3/1/26 9:03:01,3/1/26 9:03:50,anonymous,,,5",
        "4 values from 7",
    ),
    (
        "ID,Start time,Completion time,Email,Name,Total points,Quiz feedback,Favourite "
        "pet,Points - Favourite pet,Feedback - Favourite pet\n"
        "1,3/1/26 9:00,3/1/26 9:01,anonymous,,0,,cat,0,\n"
        "2,3/1/26 9:01,3/1/26 9:02,anonymous,,0,,dog,0,\n"
        "3,3/1/26 9:02,3/1/26 9:03,anonymous,,0,,cat,0,\n"
        "4,3/1/26 9:03,3/1/26 9:04,anonymous,,0,,fish,0,",
        "tally 2 1 1",
    ),
    (
        "Respondent ID,Collector ID,Start Date,End Date,IP Address,Email Address,First "
        "Name,Last Name,Custom Data 1,Which do you prefer?\n"
        ",,,,,,,,,Response\n"
        "118001,4301,03/01/2026 09:00,03/01/2026 09:02,10.0.0.1,,,,,Tea\n"
        "118007,4301,03/01/2026 09:05,03/01/2026 09:06,10.0.0.2,,,,,Coffee\n"
        "118019,4302,03/01/2026 09:07,03/01/2026 09:09,10.0.0.3,,,,,Water\n"
        "118033,4302,03/01/2026 09:10,03/01/2026 09:12,10.0.0.4,,,,,Tea",
        "tally 2 1 1",
    ),
    (
        '"First name",Surname,"ID number",Institution,Department,"Email address","Quiz:'
        ' Week 1 (Real)","Last downloaded from this course"\n'
        "Ann,Lee,2201,Uni,Maths,a@x.org,7.50,1767225600\n"
        "Bo,Ray,2245,Uni,Physics,b@x.org,6.00,1767225600\n"
        "Cy,Fox,2210,Uni,Maths,c@x.org,9.00,1767225600\n"
        "Di,Orr,2299,Uni,Physics,d@x.org,-,1767225600\n"
        "Ed,Poe,2230,Uni,Maths,e@x.org,8.00,1767225600",
        "4 values from 7.5",
    ),
    (
        "Surname,First name,Email address,State,Started on,Completed,Time taken,Grade/1"
        "0.00\n"
        "Lee,Ann,a@x.org,Finished,1 March 2026 9:00 AM,1 March 2026 9:12 AM,12 mins 3 s"
        "ecs,7.50\n"
        "Ray,Bo,b@x.org,Finished,1 March 2026 9:01 AM,1 March 2026 9:10 AM,9 mins,6.00\n"
        "Fox,Cy,c@x.org,In progress,1 March 2026 9:02 AM,-,-,-\n"
        "Orr,Di,d@x.org,Finished,1 March 2026 9:03 AM,1 March 2026 9:20 AM,17 mins,9.00"
        "\n"
        "Overall average,,,,,,,7.50",
        "3 values from 7.5",
    ),
    (
        "Student,ID,SIS User ID,SIS Login ID,Section,Midterm (4411)\n"
        "    Points Possible,,,,,100\n"
        '"Lee, Ann",5012,880123,alee,101,71\n'
        '"Ray, Bo",5077,880456,bray,102,64\n'
        '"Fox, Cy",5031,880222,cfox,101,88\n'
        '"Orr, Di",5090,880901,dorr,102,59',
        "4 values from 71",
    ),
    (
        "Last Name,First Name,Username,Student ID,Last Access,Availability,Exam [Total "
        "Pts: 100 Score] |8812\n"
        "Lee,Ann,alee,2201,2026-03-01 09:00:00,Yes,71\n"
        "Ray,Bo,bray,2245,2026-03-02 10:00:00,Yes,64\n"
        "Fox,Cy,cfox,2210,2026-03-01 11:00:00,No,88\n"
        "Orr,Di,dorr,2299,2026-03-03 09:30:00,Yes,59",
        "4 values from 71",
    ),
    (
        "Timestamp,I consent to take part,How tall are you?\n"
        "1/2/2027 9:01:02,Yes,171\n"
        "1/2/2027 9:02:02,Yes,165\n"
        "1/2/2027 9:03:02,Yes,180\n"
        "1/2/2027 9:04:02,Yes,158",
        "4 values from 171",
    ),
    (
        "Name,Phone,Vote\n"
        "Ann,7700900123,Tea\n"
        "Bo,7700900871,Coffee\n"
        "Cy,7700900456,Tea\n"
        "Di,7700900222,Water",
        "tally 2 1 1",
    ),
    (
        "Zeitstempel;Wie groß bist du?\n"
        "01.03.2026 09:00:01;1,71\n"
        "01.03.2026 09:01:01;1,65\n"
        "01.03.2026 09:02:11;1,80",
        "3 values from 1.71",
    ),
    (
        '"Response ID","Date submitted","Last page","Start language","Seed","Do you smo'
        'ke?"\n'
        "1,2026-03-01 09:00:00,1,en,183746251,No\n"
        "2,2026-03-01 09:02:00,1,en,99182736,Yes\n"
        "4,2026-03-01 09:05:00,2,en,1527384950,No\n"
        "5,2026-03-01 09:07:00,1,en,736251409,No",
        "1 of 4",
    ),
]


def guess(raw):
    return as_read(give(start(), raw))


def as_read(work):
    entry = brought(work).entry
    assert not entry.problem
    values, sizes = entry.reading.values, entry.reading.sizes
    weights = np.ones(len(values)) if sizes is None else sizes
    if entry.summary:
        return f"summary {spaced(values)}"
    if entry.model.id == "binomial":
        return f"{values.sum():g} of {weights.sum():g}"
    if entry.model.id == "multinomial":
        return f"tally {spaced(pd.Series(weights).groupby(values, sort=False).sum())}"
    assert sizes is None
    return f"{len(values)} {'pairs' if values.ndim > 1 else 'values'} from {spaced(values[0])}"


def spaced(numbers):
    return " ".join(f"{number:g}" for number in np.ravel(numbers))


def qualtrics(answers):
    names = "StartDate,Status,Progress,Duration (in seconds),Finished,ResponseId,Q1"
    titles = "Start Date,Response Type,Progress,Duration (in seconds),Finished,Response ID,Well?"
    imports = ",".join(f'"{{""ImportId"":""{name}""}}"' for name in names.split(","))
    rows = [
        f"2026-03-01 10:0{at},IP Address,{100 if at else 50},{45 + at * at},{at > 0},R_{at},{said}"
        for at, said in enumerate(answers.split())
    ]
    return "\n".join([names, titles, imports, *rows]).encode()


@pytest.mark.parametrize(("text", "meant"), TYPED)
def test_typed_text(text, meant):
    assert guess(text) == meant


@pytest.mark.parametrize(("raw", "meant"), TALLIES_OR_VALUES)
def test_a_word_and_a_whole_number_are_asked_about(raw, meant):
    work = answer(give(start(), raw), "one value" if "values" in meant else "how often")
    assert as_read(work) == meant


@pytest.mark.parametrize("model", [bv.Poisson(), bv.Normal()])
@pytest.mark.parametrize("header", ["Household size,Count", "Score,Times", "Birth month,n"])
def test_under_a_chosen_model_numbered_rows_may_be_a_frequency_table(model, header):
    entry = Entry(f"{header}\n1,8\n2,3\n3,9\n4,2").read(model)
    [tallied] = [answer for answer in entry.question.answers if answer.columns.frequency]
    values = entry.answered(tallied).read(model).reading.values
    assert np.bincount(values.astype(int)).tolist() == [0, 8, 3, 9, 2]


@pytest.mark.parametrize("model", [bv.Poisson(), bv.Normal()])
def test_a_year_beside_a_frequency_is_asked_about(model):
    entry = Entry("Calendar year,Frequency\n2001,8\n2002,3\n2003,9\n2004,2").read(model)
    offered = {answer.columns.values for answer in entry.question.answers}
    assert offered == {("Calendar year",), ("Frequency",)}


def test_a_year_does_not_take_the_place_of_the_values_that_were_counted():
    text = "Birth year,Goals,Frequency\n2001,0,8\n2004,1,3\n2002,2,9\n2003,3,2"
    values = Entry(text).read(bv.Poisson()).reading.values
    assert np.bincount(values.astype(int)).tolist() == [8, 3, 9, 2]


@pytest.mark.parametrize(("text", "meant"), EXPORTS)
def test_an_export_is_about_its_answers(text, meant):
    assert guess(text.encode()) == meant


@pytest.mark.parametrize(
    ("answers", "meant"),
    [
        ("171 165 180 158", "4 values from 171"),
        ("0 2 1 1 3", "5 values from 0"),
        ("Yes No Yes Yes No", "3 of 5"),
        ("red blue red green", "tally 2 1 1"),
    ],
)
def test_qualtrics(answers, meant):
    assert guess(qualtrics(answers)) == meant


def test_bookkeeping_makes_no_groups_but_can_be_chosen():
    entry = Entry(qualtrics("171 165 180 158")).read(bv.Normal())
    assert entry.reading.groups is None
    chosen = entry.with_columns(Columns(("Duration (in seconds)",))).read(bv.Normal())
    assert chosen.reading.values.tolist() == [45, 46, 49, 54]


@pytest.mark.parametrize("text", ["Ann 171\nBo 165\nCy 180", "Tea 40\nCoffee 65\nMilk 20"])
def test_a_tally_and_measurements_are_both_offered(text):
    assert {model.id for model in fitting_models(Entry(text))[:2]} == {"normal", "multinomial"}


def test_lines_taken_for_columns_can_be_made_groups():
    entry = Entry("x: 1 2 3\ny: 2.1 3.9 6.2").with_options(header=False).read(bv.Normal())
    assert entry.reading.groups.tolist() == list("xxxyyy")


@pytest.mark.parametrize(
    "text",
    [
        "> table(x)\nx\n 0  1  2  3 \n12 18  9  4",
        "0 1 2 3\n12 18 9 4",
        "1 2 3 4 5 6\n8 11 9 12 7 13",
    ],
)
def test_values_above_their_counts_are_asked_about(text):
    assert "on its side" in Entry(text).read(bv.Poisson()).question.text


@pytest.mark.parametrize(
    ("text", "words", "meant"),
    [
        ("Heights in cm 171\n165\n180\n158", "is a value", "4 values from 171"),
        ("Heights in cm 171\n165 180 158", "is a value", "4 values from 171"),
        ("Quiz 1\n7\n3\n9", "title", "3 values from 7"),
    ],
)
def test_an_answer_gives_what_was_meant(text, words, meant):
    assert as_read(answer(give(start(), text), words)) == meant


def test_a_titles_own_number_is_not_asked_about():
    assert guess("Sales 2024\n12\n15\n9") == "3 values from 12"


def test_a_mixed_number_is_two_values_only_for_somebody_who_says_so():
    work = give(start(), "3 1/2")
    assert "write a decimal" in brought(work).problem
    assert brought(answer(work, "two values")).entry.reading.sizes.tolist() == [1, 2]


def test_numbers_before_a_word_are_not_taken_for_labels():
    work = give(start(), "Day 1: 4 calls\nDay 2: 7 calls\nDay 3: 2 calls")
    assert "“calls” is not a number" in brought(work).problem


def test_hours_studied_are_no_successes():
    work = give(start(), "Hours studied\tExam score\n2\t55\n5\t68\n1\t48\n8\t85")
    assert [model.id for model in brought(work).fits].index("binomial") > 0
