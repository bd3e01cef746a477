
inline Scores softmax(Scores sums)
{
   const double highest = *std::max_element(sums.begin(), sums.end());
   double norm = 0;
   for (double &value : sums)
      norm += value = std::exp(value - highest);
   for (double &value : sums)
      value /= norm;
   return sums;
}

inline Scores no_scores()
{
   Scores scores;
   scores.fill(NAN);
   return scores;
}
