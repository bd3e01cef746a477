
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

inline Scores filled(double value)
{
   Scores scores;
   scores.fill(value);
   return scores;
}

inline Scores no_scores() { return filled(NAN); }

inline void add(Scores &sum, double weight, const Scores &term)
{
   for (std::size_t i = 0; i < sum.size(); ++i)
      sum[i] += weight * term[i];
}
