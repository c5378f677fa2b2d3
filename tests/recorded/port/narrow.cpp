int first;
char small[] = {300};
