// Model-written and model-labelled. A type is written family/leaf.
const CLAIMS = {
  'number/arithmetic': {
    yes: [
      '17 × 6 is 102',
      '144 ÷ 12 is 12',
      '58 + 67 is 125',
      '91 - 38 is 53',
      '15% of 200 is 30',
      '13 squared is 169',
      '2 to the power 8 is 256',
      '25 × 16 is 400',
    ],
    no: [
      '14 × 7 is 88',
      '121 ÷ 11 is 12',
      '76 + 49 is 115',
      '83 - 27 is 66',
      '20% of 150 is 35',
      '16 squared is 246',
      '3 to the power 4 is 64',
      '35 × 12 is 410',
    ],
  },
  'number/units': {
    yes: [
      'Three hours is 180 minutes',
      'Two kilometres is 2,000 metres',
      'Four feet is 48 inches',
      'Five weeks is 35 days',
      'Half a litre is 500 millilitres',
      'Two pounds is 32 ounces',
      'Three days is 72 hours',
      'Six yards is 18 feet',
    ],
    no: [
      'Four hours is 400 minutes',
      'Three metres is 30 centimetres',
      'Five feet is 50 inches',
      'Six weeks is 36 days',
      'Two kilograms is 200 grams',
      'Three pounds is 36 ounces',
      'Ten minutes is 1,000 seconds',
      'Four yards is 16 feet',
    ],
  },
  'fact/geography': {
    yes: [
      'Lima is in Peru',
      'The Danube flows through Vienna',
      'Portugal borders Spain',
      'Nepal has no coast',
      'Sicily is an island',
      'Oslo is the capital of Norway',
      'The Sahara is in Africa',
      'Chile has a Pacific coast',
    ],
    no: [
      'Quito is in Bolivia',
      'The Rhine flows through Paris',
      'Italy borders Germany',
      'Kenya has no coast',
      'Laos is an island',
      'Istanbul is the capital of Turkey',
      'The Andes are in Asia',
      'Brazil has a Pacific coast',
    ],
  },
  'fact/history': {
    yes: [
      'The Berlin Wall fell in 1989',
      'The Titanic sank in 1912',
      'Napoleon lost at Waterloo',
      'Augustus was a Roman emperor',
      'India became independent in 1947',
      'Magna Carta was sealed in 1215',
      'Lincoln was assassinated',
      'Vesuvius buried Pompeii',
    ],
    no: [
      'The French Revolution began in 1689',
      'The First World War ended in 1928',
      'Harold won at Hastings',
      'Plato was a Roman emperor',
      'The Soviet Union ended in 1971',
      'Columbus reached America in 1592',
      'Churchill was assassinated',
      'The Aztecs built Machu Picchu',
    ],
  },
};

export const TYPES = Object.keys(CLAIMS);

export const claims = Object.entries(CLAIMS)
  .flatMap(([type, byOutcome]) =>
    Object.entries(byOutcome).flatMap(([outcome, texts]) =>
      texts.map((text) => ({ text: `${text}.`, outcome, type, family: type.split('/')[0] })),
    ),
  )
  .map((claim, row) => ({ id: `c${row + 1}`, ...claim }));
